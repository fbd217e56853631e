// Every page works without this file, which adds zoom, keys and drafts.

function zoom(figure, across = 0.5, down = 0.5) {
  const image = figure.firstElementChild;
  const scale = { "": 2, "200%": 4, "400%": 1 }[image.style.width];
  figure.style.height = scale > 1 ? `${figure.offsetHeight}px` : "";
  figure.classList.toggle("zoomed", scale > 1);
  image.style.width = scale > 1 ? `${100 * scale}%` : "";
  figure.scrollTo(across * image.offsetWidth - figure.clientWidth / 2, down * image.offsetHeight - figure.clientHeight / 2);
}

for (const image of document.querySelectorAll("figure img")) {
  image.onclick = (click) => zoom(image.parentElement, click.offsetX / image.offsetWidth, click.offsetY / image.offsetHeight);
}

document.onkeydown = (press) => {
  if (press.ctrlKey || press.metaKey || press.altKey || press.target.matches("textarea, input:not([type])")) return;
  const figure = press.target.closest("figure") || document.querySelector("figure");
  if (press.key === "+" && figure) zoom(figure);
  const choice = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === press.key.toUpperCase());
  choice?.click();
  choice?.focus();
};

// Asking the patient reloads the page, which mustn't wipe a conclusion in progress.
for (const form of document.querySelectorAll(".draft")) {
  form.querySelectorAll("input, textarea").forEach((field, place) => {
    const key = `${form.action} ${place}`;
    field.value ||= sessionStorage.getItem(key) ?? "";
    field.oninput = () => sessionStorage.setItem(key, field.value);
    // An answer is final, so Enter moves on to the next line rather than saving half a differential.
    field.onkeydown = (press) => {
      if (press.key !== "Enter" || field.matches("textarea")) return;
      press.preventDefault();
      form.querySelectorAll("input, textarea, button")[place + 1].focus();
    };
  });
}

if (location.hash === "#ask") document.querySelector("#ask input")?.focus();

// The next page can load between a double click's two halves, and the second would answer it unseen.
for (const button of document.querySelectorAll("button")) button.onclick = (click) => click.detail < 2;
