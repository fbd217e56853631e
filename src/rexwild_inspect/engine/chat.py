"""Put messages into the model's chat template."""

from io import BytesIO
from typing import Any

from PIL import Image
from transformers.image_utils import load_image

from rexwild_inspect.engine.loading import Loaded
from rexwild_inspect.engine.request import Message, Picture, Request
from rexwild_inspect.errors import InputError


def decode(picture: Picture) -> Image.Image:
    try:
        return load_image(Image.open(BytesIO(picture.data)))
    except OSError:
        raise InputError("An image in the prompt is damaged, or in a format that Pillow can't read") from None


def render(loaded: Loaded, request: Request) -> str:
    """The prompt's text, with one placeholder for each picture."""
    name = loaded.settings.name
    if loaded.processor is None and request.pictures:
        raise InputError(f"hf-vision/{name} reads only text, and was sent an image")
    conversation = [_turn(message, loaded.processor is None) for message in request.messages]
    template = loaded.processor or loaded.tokenizer
    text: str = template.apply_chat_template(conversation, add_generation_prompt=True, tokenize=False)

    # Some templates have no place for a system message, and leave it out without a word.
    for message in request.messages:
        said = [part.strip() for part in message.parts if isinstance(part, str)]
        if message.role != "assistant" and not all(part in text for part in said):
            raise InputError(f"hf-vision/{name}: its chat template drops the text of a {message.role} message")
    return text


def needs_special_tokens(loaded: Loaded, text: str) -> bool:
    """The rule of `apply_chat_template`: a second start token would change the replies."""
    start = loaded.tokenizer.bos_token
    return loaded.processor is not None and not (start and text.startswith(start))


def _turn(message: Message, text_only: bool) -> dict[str, Any]:
    if text_only:
        return {"role": message.role, "content": "".join(map(str, message.parts))}
    content = [
        {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"} for part in message.parts
    ]
    return {"role": message.role, "content": content}
