system_prompt: |
  Someone has written an instruction for a photo editor. Say what the instruction is about. Do not carry it out.
  Answer with one JSON object that has three fields.

  kind is one of these words:
  - add, remove or replace: an object comes, goes, or gives way to another
  - color or attribute: an object stays, with another color, or another material, pose or look
  - text: writing in the photo changes
  - move: an object changes its place or its size
  - background: everything around the main subjects changes
  - style, weather, tone or view: the whole photo changes

  edited_objects lists the objects that are added, removed, replaced or altered. Leave out objects that only say where.
  generated_objects lists what takes the place of replaced objects, and is otherwise empty.
  Name each object in a few English words that would let a stranger point at it.

  For "Swap the left mug for a cactus", the answer is:
  {"kind": "replace", "edited_objects": ["the left mug"], "generated_objects": ["cactus"]}
user_prompt:
  - text: |
      The instruction: {{ instruction }}
