# MedGemma through Transformers, as in the ReXInTheWild paper.
task:
  task: rexwild/mcq
  args:
    shuffle: false
    template: paper
model:
  model: hf-vision/google/medgemma-4b-it
  args:
    dtype: bfloat16
generate_config:
  temperature: 0
  max_tokens: 512
