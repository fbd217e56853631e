"""The baseline: one call of the processor and one of `generate` for each request. It uses no rexwild code."""

import torch
from inspect_ai.model import ChatMessage, GenerateConfig
from transformers import AutoModelForImageTextToText, AutoProcessor


class Plain:
    def __init__(self, name: str, revision: str | None, device: str, dtype: str) -> None:
        self.processor = AutoProcessor.from_pretrained(name, revision=revision)
        self.model = AutoModelForImageTextToText.from_pretrained(
            name, revision=revision, device_map=device, dtype=dtype
        )

    @torch.inference_mode()
    def reply(self, messages: list[ChatMessage], config: GenerateConfig) -> str:
        conversation = [
            {
                "role": message.role,
                "content": [
                    {"type": "image", "image": part.image}
                    if part.type == "image"
                    else {"type": "text", "text": part.text}
                    for part in message.content_list
                ],
            }
            for message in messages
        ]
        inputs = self.processor.apply_chat_template(
            conversation, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        ).to(self.model.device, self.model.dtype)
        output = self.model.generate(**inputs, do_sample=False, max_new_tokens=config.max_tokens)
        return self.processor.decode(
            output[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True
        ).strip()
