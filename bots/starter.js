// A Shithead bot to copy. Try it with: shithead-lan bot check "node starter.js"
const readline = require("node:readline");

function choose({ legal }) {
  if (legal[0].do !== "play") return legal[0].do === "prepare" ? legal.at(-1) : legal[0];
  // Plays come first, from the lowest rank and the fewest cards. Lay all of that lowest rank.
  const rank = (move) => move.cards[0].slice(0, -1);
  return legal.filter((move) => move.do === "play" && rank(move) === rank(legal[0])).at(-1);
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    console.log(JSON.stringify({ type: "hello", protocol: 1, name: "starter-js" }));
  } else if (message.type === "turn") {
    console.log(JSON.stringify({ type: "move", id: message.id, move: choose(message) }));
  }
});
