// Figures in the units that wrench's tables use.

const grouped = [0, 1, 2, 3].map(
  (digits) =>
    new Intl.NumberFormat("en-US", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      roundingMode: "halfEven",
    }).format,
);

function scaled(value, units, gap = " ") {
  let step = 0;
  for (; Math.abs(value) >= 999.5 && step < units.length - 1; step++) value /= 1000;
  const size = Math.abs(value);
  const decimals = !step || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return grouped[decimals](value) + gap + units[step];
}

const FORMATS = {
  id: String,
  count: grouped[0],
  brief: (value) =>
    Math.abs(value) < 1e5 ? grouped[0](value) : scaled(value, ["", "k", "M", "G", "T"], ""),
  time: (value) => scaled(value, ["ns", "µs", "ms", "s"]),
  moment: (value) => `${grouped[3](value / 1e9)} s`,
  bytes: (value) => scaled(value, ["B", "kB", "MB", "GB", "TB"]),
  percent: (value) => `${grouped[1](value)}%`,
  ratio: (value) => `${grouped[1](value)}x`,
};

export function isFigure(kind) {
  return kind in FORMATS;
}

export function format(kind, value, { estimated = false, signed = false } = {}) {
  if (value == null) return "–";
  const sign = value < 0 ? "−" : signed && value > 0 ? "+" : "";
  const text = sign + FORMATS[kind](Math.abs(value));
  // Beside a sign, a ~ would read as a second one.
  return estimated ? (sign ? `${text}\u2009~` : `~${text}`) : text;
}

export function counted(number, noun, plural = `${noun}s`) {
  return `${format("count", number)} ${number === 1 ? noun : plural}`;
}
