"""The figures of the ReXInTheWild paper (Banerjee et al., arXiv 2603.19517), on its 955-question revision."""

# Model, topic, accuracy and its Wilson interval. The paper's text gives no other topic's figures.
ACCURACY = (
    ("Gemini 3 Pro", "All", 0.78, 0.75, 0.81),
    ("Claude Opus 4.5", "All", 0.72, 0.69, 0.75),
    ("GPT-5", "All", 0.68, 0.65, 0.71),
    ("MedGemma 4B", "All", 0.37, 0.34, 0.40),
    ("Gemini 3 Pro", "Head & Neck", 0.74, 0.69, 0.79),
    ("Claude Opus 4.5", "Head & Neck", 0.71, 0.66, 0.77),
    ("GPT-5", "Head & Neck", 0.67, 0.61, 0.73),
    ("MedGemma 4B", "Head & Neck", 0.31, 0.26, 0.37),
    ("Claude Opus 4.5", "Eyes", 0.67, 0.60, 0.75),
    ("GPT-5", "Eyes", 0.59, 0.51, 0.67),
)
