"""Save a real architecture at its real size, with random weights, for timing where its weights can't be had.

    python benchmarks/random_weights.py gemma-3-4b FOLDER

A run without answers is an error, so each reply chooses option A, goes on in noise, and ends its turn with
the last token that it is allowed.
"""

import argparse
import json

import torch
import transformers as hf
from tokenizers import Tokenizer

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
GEMMA_TOKENS = {
    "boi_token": "<start_of_image>",
    "eoi_token": "<end_of_image>",
    "image_token": "<image_soft_token>",
}
# As in Gemma's prompts, the system text opens the first user turn.
GEMMA_TURNS = (
    "{{ bos_token }}{% for m in messages %}"
    "{% if loop.first or loop.previtem.role != 'system' %}"
    "<start_of_turn>{{ 'model' if m.role == 'assistant' else 'user' }}\n{% endif %}"
    "{% for part in m.content %}{{ part.text if part.type == 'text' else '<start_of_image>' }}{% endfor %}"
    "{{ '\n\n' if m.role == 'system' else '<end_of_turn>\n' }}{% endfor %}<start_of_turn>model{{ '\n' }}"
)


def smolvlm():
    generation = hf.GenerationConfig.from_pretrained(SMOLVLM)
    return hf.AutoConfig.from_pretrained(SMOLVLM), hf.AutoProcessor.from_pretrained(SMOLVLM), generation


def gemma():
    """MedGemma-4B's shape. Gemma's tokenizer is gated, so SmolVLM's stands in, filled up to Gemma's size."""
    core = json.loads(hf.AutoTokenizer.from_pretrained(SMOLVLM).backend_tokenizer.to_str())
    vocabulary, core["added_tokens"] = core["model"]["vocab"], []
    vocabulary |= {f"Ġword{index}": index for index in range(len(vocabulary), 262_144)}
    tokenizer = hf.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(core)),
        bos_token="<bos>",
        eos_token="<end_of_turn>",
        pad_token="<pad>",
        extra_special_tokens={**GEMMA_TOKENS, "turn_token": "<start_of_turn>"},
    )
    config = hf.Gemma3Config(
        text_config={
            "vocab_size": 262_208,
            "hidden_size": 2560,
            "intermediate_size": 10240,
            "num_hidden_layers": 34,
            "sliding_window": 1024,
            "rope_scaling": {"rope_type": "linear", "factor": 8.0},
        },
        vision_config={
            "hidden_size": 1152,
            "intermediate_size": 4304,
            "num_hidden_layers": 27,
            "num_attention_heads": 16,
            "image_size": 896,
            "patch_size": 14,
            "vision_use_head": False,
        },
        image_token_index=tokenizer.image_token_id,
    )
    images = hf.Gemma3ImageProcessor(size={"height": 896, "width": 896})
    generation = hf.GenerationConfig(eos_token_id=tokenizer.eos_token_id, pad_token_id=tokenizer.pad_token_id)
    return config, hf.Gemma3Processor(images, tokenizer, GEMMA_TURNS), generation


SHAPES = {"smolvlm-256m": smolvlm, "gemma-3-4b": gemma}


def save(config, processor, generation, folder):
    torch.manual_seed(0)
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        model = hf.AutoModelForImageTextToText.from_config(config, dtype=torch.bfloat16)
    # Left as they are, Gemma's would ignore the photograph and repeat the prompt's last token.
    for name, weight in model.named_parameters():
        if name.endswith(("embed_tokens.weight", "mm_input_projection_weight")):
            torch.nn.init.normal_(weight, std=0.002)
    turn = [{"role": "user", "content": [{"type": "text", "text": "Which?"}]}]
    prompt = processor.apply_chat_template(turn, add_generation_prompt=True, tokenize=True)[0]
    said = prompt[-2:] + processor.tokenizer.encode("{A}", add_special_tokens=False)
    generation.sequence_bias = [[said[:end], 100.0] for end in range(3, len(said) + 1)]
    generation.forced_eos_token_id = generation.eos_token_id
    model.generation_config = generation
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    print(f"{model.num_parameters():,} parameters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder")
    args = parser.parse_args()
    save(*SHAPES[args.shape](), args.folder)
