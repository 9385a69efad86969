// A Shithead bot to change. Try it with: shithead-lan bot check FILE-OR-FOLDER
const readline = require("node:readline");

function choose({ legal }) {
  if (legal[0].do === "prepare") return legal.at(-1); // The highest cards go face up.
  // Plays come first, from the lowest rank and the fewest cards. Lay all of that lowest rank.
  let best = legal[0];
  for (const move of legal.slice(1)) {
    if (move.do !== "play" || move.cards.length <= best.cards.length) break;
    best = move;
  }
  return best;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    console.log(JSON.stringify({ type: "hello", protocol: 1, name: "starter-js" }));
  } else if (message.type === "turn") {
    console.log(JSON.stringify({ type: "move", id: message.id, move: choose(message) }));
  }
});
