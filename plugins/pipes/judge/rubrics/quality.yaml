system_prompt: You inspect the work of an image editor. Report only what you can see.
user_prompt:
  - text: "The edited picture:"
  - image: {source: edited_image}
  - text: |
      Decide how free of faults an edited picture is. Look for seams, smears, noise, broken anatomy, garbled writing, and
      light, shadow or scale that does not fit. A drawn or painted style is no fault. Ignore what the picture is about.

      10: you find no fault.
      7: there are small faults that take a search to find.
      4: a fault is plain at first glance.
      0: the picture is ruined.

      Answer with JSON alone: {"reasoning": "two sentences at most", "score": a whole number from 0 to 10}
schema:
  type: object
  properties:
    reasoning: {type: string}
    score: {type: integer, minimum: 0, maximum: 10}
  required: [reasoning, score]
  additionalProperties: false
metrics:
  quality: {field: score, range: [0, 10], help: "whether the edit is free of visible faults"}
