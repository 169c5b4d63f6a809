"use strict";
// The arithmetic of methods/ahp.py for one respondent. An answer is {i, j, ratio}: criterion i
// matters `ratio` times as much as criterion j.

const sum = (values) => values.reduce((total, value) => total + value, 0);

function linksAll(size, answers) {
  const linked = new Set([0]);
  for (const known of linked) {
    for (const { i, j } of answers) if (i === known || j === known) linked.add(i).add(j);
  }
  return linked.size === size;
}

// Log least squares by Gauss-Seidel. With every pair answered, these are the rows' geometric means.
function logPriorities(size, answers) {
  const logs = Array(size).fill(0);
  const links = logs.map(() => []);
  for (const { i, j, ratio } of answers) {
    links[i].push([j, Math.log(ratio)]);
    links[j].push([i, -Math.log(ratio)]);
  }
  for (let moved = 1; moved > 1e-13; ) {
    moved = 0;
    links.forEach((others, i) => {
      const next = sum(others.map(([j, log]) => logs[j] + log)) / others.length;
      moved = Math.max(moved, Math.abs(next - logs[i]));
      logs[i] = next;
    });
  }
  return logs;
}

// The priorities and the consistency ratio. The answers must link all criteria.
function assess(size, answers, randomIndex) {
  const raw = logPriorities(size, answers).map(Math.exp);
  const weights = raw.map((value) => value / sum(raw));
  const matrix = weights.map((row) => weights.map((column) => row / column));
  for (const { i, j, ratio } of answers) [matrix[i][j], matrix[j][i]] = [ratio, 1 / ratio];
  const lambda = sum(matrix.flatMap((row) => row.map((cell, j) => cell * weights[j])));
  return { weights, cr: size > 2 ? Math.max(0, lambda - size) / (size - 1) / randomIndex : 0 };
}

// Of the ten answers that stray most, the one whose change to fit the others helps most. Ties go
// as in `weights`: by each criterion's place `byName`, and then to the milder answer.
function bestChange(size, given, randomIndex, steps, byName) {
  const turned = ({ i, j, ratio, ...rest }) => ({ ...rest, i: j, j: i, ratio: 1 / ratio });
  const answers = given
    .map((answer) => (byName[answer.i] < byName[answer.j] ? answer : turned(answer)))
    .sort((a, b) => byName[a.i] - byName[b.i] || byName[a.j] - byName[b.j]);
  const logs = logPriorities(size, answers);
  const stray = ({ i, j, ratio }) => Math.log(ratio) - (logs[i] - logs[j]);
  const strayed = (answer) => Math.round(Math.abs(stray(answer)) * 1e9);
  const least = (items, key) => items.reduce((a, b) => (key(b) < key(a) - 1e-9 ? b : a));
  const scale = steps.flatMap((step) => [step, 1 / step]);
  const strays = [...answers].sort((a, b) => strayed(b) - strayed(a));
  const changes = strays.slice(0, 10).map((answer) => {
    const implied = Math.log(answer.ratio) - (stray(answer) * size) / (size - 2);
    const change = { ...answer, ratio: least(scale, (each) => Math.abs(Math.log(each) - implied)) };
    const changed = answers.map((each) => (each === answer ? change : each));
    return { ...change, cr: assess(size, changed, randomIndex).cr };
  });
  return least(changes, (change) => change.cr);
}

// The fewest answers that put A over B over ... over A, each with its `more` and `less`; or none.
// The consistency ratio is an average, so it can stay low in spite of such a circle.
function shortestCircle(size, answers) {
  const over = Array.from({ length: size }, () => []);
  for (const { i, j, ratio, pair } of answers) {
    const [more, less] = ratio > 1 ? [i, j] : [j, i];
    if (ratio !== 1) over[more].push({ pair, more, less });
  }
  const circles = over.flatMap((_, start) => {
    const paths = new Map([[start, []]]);
    for (const [reached, path] of paths) {
      for (const link of over[reached]) {
        if (link.less === start) return [[...path, link]];
        if (!paths.has(link.less)) paths.set(link.less, [...path, link]);
      }
    }
    return [];
  });
  return circles.sort((a, b) => a.length - b.length)[0];
}
