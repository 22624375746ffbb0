system_prompt: You inspect the work of an image editor. Report only what you can see.
user_prompt:
  - text: "Edit A:"
  - image: {source: edited_images, index: 0}
  - text: "Edit B:"
  - image: {source: edited_images, index: 1}
  - text: |
      Decide how free of faults an edited picture is. Look for seams, smears, noise, broken anatomy, garbled writing, and
      light, shadow or scale that does not fit. A drawn or painted style is no fault. Ignore what the picture is about.

      Do that for each edit. The winner is the one that has fewer and milder faults.
      Their order means nothing. If you see no difference in this, it is a tie.

      Answer with JSON alone: {"reasoning": "two sentences at most", "winner": "A", "B" or "tie"}
schema:
  type: object
  properties:
    reasoning: {type: string}
    winner: {type: string, enum: [A, B, tie]}
  required: [reasoning, winner]
  additionalProperties: false
metrics:
  quality: {}
