"""Tick time against NPC count as an SVG picture, both on logarithmic axes."""
import math

WIDTH, HEIGHT = 740, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 30, 350
COLORS = ["#8a8f98", "#f0923c", "#2f7fd6"]
REAL_TIME_MS = 20


def decades(values: list[float]) -> range:
    return range(math.floor(math.log10(min(values))), math.ceil(math.log10(max(values))) + 1)


def place(value: float, powers: range, start: int, end: int) -> float:
    return round(start + (end - start) * (math.log10(value) - powers[0]) / (powers[-1] - powers[0]), 1)


def text(x: float, y: float, words: str, anchor: str = "middle", color: str = "#444") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{words}</text>'


def draw_chart(counts: list[int], series: dict[str, list[float]]) -> str:
    across = decades([float(count) for count in counts])
    up = decades([ms for line in series.values() for ms in line] + [REAL_TIME_MS])
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>', text((LEFT + RIGHT) / 2, HEIGHT - 10, "NPCs")]
    for power in across:
        x = place(10 ** power, across, LEFT, RIGHT)
        parts += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>', text(x, BOTTOM + 18, f"{10 ** power:,}")]
    for power in up:
        y = place(10.0 ** power, up, BOTTOM, TOP)
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e4e4e4"/>',
                  text(LEFT - 8, y + 4, f"{10.0 ** power:g} ms", "end")]
    y = place(REAL_TIME_MS, up, BOTTOM, TOP)
    parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#444" stroke-dasharray="4"/>',
              text(LEFT + 8, y - 6, "real time: 20 ms a tick", "start")]
    for row, ((name, line), color) in enumerate(zip(series.items(), COLORS)):
        points = " ".join(f"{place(count, across, LEFT, RIGHT)},{place(ms, up, BOTTOM, TOP)}"
                          for count, ms in zip(counts, line))
        parts += [f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2.5"/>',
                  text(RIGHT - 8, BOTTOM - 50 + 18 * row, name, "end", color)]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
            'font-size="13">\n' + "\n".join(parts) + "\n</svg>\n")
