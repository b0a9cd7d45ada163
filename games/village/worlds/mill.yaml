# The smallest world that has one of everything. docs/worlds.md walks through it.
name: The Mill
about: A mill and a bakery face each other across a brook.

places:
  mill: {name: the mill, about: "The wheel thumps and everything is white.", leads: [bakery]}
  bakery: {name: the bakery, about: "It is warm, and smells of crust."}

items:
  flour: {price: 1, made_at: mill}
  loaf: {price: 3, made_at: bakery, made_of: {flour: 1}, plural: loaves, edible: true}

rules: |
  fond_of(P, Q) :- leaves_gifts(P, Q).

characters:
  odo:
    name: Odo
    role: miller
    persona: You are shy, and happiest when the wheel drowns all talk.
    voice: You mumble, and trail off.
    at: mill
    has: {flour: 3}
    sells: [flour]
    forgetting: 0.6
    routine: {"09:00": get 2 flour, "21:00": sleep}
    knows:
      - {says: It is Odo who leaves flowers on Petra's step., fact: "leaves_gifts(odo, petra)", secret: true}
    quests:
      lunch: {says: "Could you fetch me a loaf? I do not like to go in there myself.", wants: {loaf: 1}, pays: {coins: 5}}

  petra:
    name: Petra
    role: baker
    persona: You are brisk, and you will find out who leaves flowers on your step.
    voice: Loud, in short sentences.
    at: bakery
    has: {loaf: 1}
    sells: [loaf]
    playbook: gossip
    routine: {"10:00": get a loaf, "21:00": "go to the bakery, then sleep"}
    knows:
      - says: Somebody has left flowers on Petra's step 3 mornings running.
