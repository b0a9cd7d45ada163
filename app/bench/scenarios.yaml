# The world of `kibitz bench village`. Ada and Bram differ only in how fast they forget.
name: The Green
about: A village green with a well.
places:
  green: {name: the green, about: Grass and a well., leads: [hut]}
  hut: {name: the hut, about: One room., leads: [garden], has: {turnip: 9}}
  garden: {name: the garden, about: Rows of turnips.}
items:
  turnip: {made_at: garden, plural: turnips}
  soup: {made_at: hut, made_of: {turnip: 1}, edible: true}
characters:
  ada:
    name: Ada
    role: weaver
    persona: You are friendly, and answer what you are asked.
    at: green
    playbook: recluse
    forgetting: 0.1
  bram:
    name: Bram
    role: cooper
    persona: You are friendly, and answer what you are asked.
    at: green
    playbook: recluse
    forgetting: 0.9
  cleo:
    name: Cleo
    role: midwife
    persona: You love to pass on news.
    at: green
    playbook: gossip
  dov:
    name: Dov
    role: hermit
    persona: You live alone, and cook for yourself.
    at: hut
    playbook: recluse
    routine: {"10:00": "get soup, then eat soup"}
