# Walks about, talks to whoever is there, and takes on their quests.
name: Visitor
game: village
start: exploring

states:
  exploring:
    do: See every place, and talk to everybody.
    may: [chat, accept, goal, wander, rest]
    tree:
      selector: [{action: accept}, {action: chat}, {action: goal}, {action: wander}]
  helping:
    do: Do what you have promised.
    may: [chat, accept, errand, wander, rest]
    tree:
      selector: [{action: accept}, {action: errand}, {action: chat}, {action: wander}]
  listening:
    do: Stay in company, and hear the news.
    may: [chat, accept, rest]
    tree:
      selector: [{action: accept}, {action: chat}, {action: rest}]

transitions:
  - {from: [exploring, helping], to: listening, when: it is evening., guard: hour >= 18 or hour < 6, hard: true}
  - {from: exploring, to: helping, when: somebody needs something of you., guard: has_errand, hard: true}
  - {from: helping, to: exploring, when: there is nothing to fetch just now., guard: not has_errand}
  - {from: listening, to: exploring, when: it is day., guard: hour >= 6 and hour < 18, hard: true}
