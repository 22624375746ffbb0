user_prompt:
  - image: {source: grounding_image}
  - text: |
      Look for these in the picture: {{ instruction }}
      Give one box for each object that you can see, and none for what is not there. Copy each label exactly from the list.
      Answer with JSON alone, in this form:
      {"objects": [{"label": "...", {{ box_field }} }]}
