# Claude Opus 4.5, with the settings of the ReXInTheWild paper.
task:
  task: rexwild/mcq
  args:
    shuffle: false
    template: paper
model: anthropic/claude-opus-4-5-20251101
generate_config:
  temperature: 1
  max_tokens: 512
