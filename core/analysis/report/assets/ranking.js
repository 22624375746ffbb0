// The page of `editgauge rank`.

const { ranking, rows, sides } = JSON.parse(document.getElementById("data").textContent);

function eloChart(name, { editors, votes }) {
  const dots = Object.entries(editors)
    .sort(([, first], [, second]) => first.place - second.place)
    .map(([editor, { elo, ci95, wins, ties, losses }]) => ({ name: editor, mean: elo, ci95, extent: counted(wins + ties + losses, "vote") }));
  return dotChart({ name, direction: "higher", format: (elo) => elo.toFixed(0) }, "ranking", dots, `From ${counted(votes, "vote")}.`);
}

const { a, b, tie } = ranking.winners;
const sources = Object.entries(ranking.source.fingerprint ?? {}).map(([name, { pipe_name, served_model, init_config }]) =>
  `${name} by ${served_model?.join(" and ") ?? init_config.model ?? pipe_name}`,
);
const charts = [eloChart("Elo", ranking), ...Object.entries(ranking.dimensions).map(([name, part]) => eloChart(`Elo in ${name}`, part))];

document.title = "Ranking · editgauge";
document.querySelector("main").append(
  html("h1", {}, "Ranking"),
  soft(`${counted(rows.length - 1, "editor")} and ${counted(ranking.votes, "vote")}: ${formatCount(a)} for the first edit, ${formatCount(b)} for the second, and ${counted(tie, "tie")}.`),
  soft(`From ${(ranking.source.votes ?? sources).join(", ")}.`),
  chartSection("Elo", "Each editor's Elo and its 95% interval. The mean is 1000, and a lead of 400 is odds of ten to one.", charts),
  section("Table", table(rows, sides), soft(`Intervals come from resampling the keys. Made by editgauge ${ranking.editgauge_version}.`)),
);
