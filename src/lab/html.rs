//! The lab's results as one page that needs no script and no other file.

use super::{CAVEAT, Row, Strain};
use crate::rules::{Axis, Level, Rules, TrackKind};

const COLOURS: [&str; 8] = ["#62d07a", "#4cc9e8", "#b07cf2", "#ffc857", "#f2626b", "#5585f2", "#ff9d4d", "#eef0f6"];
const STYLE: &str = "body{background:#10131c;color:#eef0f6;font:16px/1.5 system-ui,sans-serif;max-width:960px;margin:2rem auto;padding:0 1rem}\
section{background:#181c29;border-radius:12px;padding:.5rem 1.5rem 1rem;margin:1rem 0;overflow-x:auto}h2{font-size:1.1rem}p,th{color:#8f97ad}\
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}td,th{padding:.3rem .6rem;text-align:right;border-bottom:1px solid #272d40}\
td:nth-child(-n+2),th:nth-child(-n+2){text-align:left}svg text{fill:#8f97ad;font-size:13px}span{margin-right:1.2rem;white-space:nowrap}";

/// One line of a plot. Its values are already scaled from 0 to 1.
struct Series {
    name: String,
    line: Vec<(Level, f64)>,
    band: Vec<(Level, f64)>,
}

pub(crate) fn html(rows: &[Row], rulesets: &[Rules]) -> String {
    let levels = || rows.iter().flat_map(|row| &row.survival.0).map(|point| point.level);
    let first = levels().min().unwrap_or(0);
    let last = levels().max().unwrap_or(0).max(first + 1);
    let survival = rows.iter().map(|row| {
        let points = &row.survival.0;
        let band = points
            .iter()
            .map(|point| (point.level, point.high))
            .chain(points.iter().rev().map(|point| (point.level, point.low)));
        let line = points.iter().map(|point| (point.level, point.alive)).collect();
        Series { name: format!("{}, {}", row.rules, row.player), line, band: band.collect() }
    });
    let speeds = rulesets.iter().map(|rules| {
        let height = |level: Level| {
            (rules.ruleset().curve.ms(TrackKind::Gravity, level, rules.rate()).log10() / 4.0).clamp(0.0, 1.0)
        };
        Series {
            name: rules.name().into(),
            line: (first..=last).map(|level| (level, height(level))).collect(),
            band: Vec::new(),
        }
    });
    let pressed = |value: fn(Strain) -> f64| {
        let series = |row: &Row| {
            let strains = (0..)
                .zip(&row.pressure.by_level)
                .filter(|(level, strain)| (first..=last).contains(level) && strain.pieces > 0);
            let line = strains.map(|(level, strain)| (level, value(*strain).min(1.0))).collect();
            Series { name: format!("{}, {}", row.rules, row.player), line, band: Vec::new() }
        };
        rows.iter().map(series).collect()
    };
    // Survival goes by seconds where a curve does, and pressure by level would not fit that axis.
    let pressure = match rulesets.iter().all(|rules| rules.ruleset().curve.by == Axis::Level) {
        true => format!(
            "<section><h2>Mean height of the stack</h2>{}</section>\n<section><h2>Top-outs in 100 pieces</h2>{}</section>\n",
            plot(pressed(Strain::height), first, last, ["0%", "25%", "50%", "75%", "100%"]),
            plot(pressed(|strain| strain.wipes() / 8.0), first, last, ["0", "2", "4", "6", "8"]),
        ),
        false => String::new(),
    };
    let table_row = |tag: &str, cells: &[String]| {
        format!("<tr>{}</tr>", cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect::<String>())
    };
    let table: String = rows.iter().map(|row| table_row("td", &row.cells())).collect();
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>Chagok lab</title><style>{STYLE}</style><h1>Chagok lab</h1><p>{CAVEAT}</p>\n\
         <section><h2>Simulated players still alive, with 95% intervals</h2>{}</section>\n\
         {pressure}<section><h2>Time for a row</h2>{}</section>\n\
         <section><h2>Medians</h2><table>{}{table}</table>\
         <p>A stopped game reached the piece limit, and is not a death. The wall is the level that half of the players do not get through.</p></section></html>\n",
        plot(survival.collect(), first, last, ["0%", "25%", "50%", "75%", "100%"]),
        plot(speeds.collect(), first, last, ["1 ms", "10 ms", "100 ms", "1 s", "10 s"]),
        table_row("th", &Row::HEADINGS.map(String::from)),
    )
}

fn plot(series: Vec<Series>, first: Level, last: Level, labels: [&str; 5]) -> String {
    let x = |level: Level| 60.0 + 820.0 * f64::from(level - first) / f64::from(last - first);
    let y = |value: f64| 280.0 - 265.0 * value;
    let points = |points: &[(Level, f64)]| {
        points.iter().map(|&(level, value)| format!("{:.1},{:.1} ", x(level), y(value))).collect::<String>()
    };
    let mut svg = String::from("<svg viewBox=\"0 0 900 310\" role=\"img\"><text x=\"2\" y=\"303\">level</text>");
    for (step, label) in labels.iter().enumerate() {
        let y = y(step as f64 / 4.0);
        svg += &format!(
            "<path d=\"M60 {y}H880\" stroke=\"#272d40\"/><text x=\"52\" y=\"{}\" text-anchor=\"end\">{label}</text>",
            y + 4.0
        );
    }
    for level in (first..=last).step_by((last - first).div_ceil(20) as usize) {
        svg += &format!("<text x=\"{:.1}\" y=\"303\" text-anchor=\"middle\">{level}</text>", x(level));
    }
    let mut legend = String::new();
    for (Series { name, line, band }, colour) in series.iter().zip(COLOURS.iter().cycle()) {
        svg += &format!("<polygon points=\"{}\" fill=\"{colour}\" opacity=\".18\"/>", points(band));
        svg +=
            &format!("<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2.5\"/>", points(line));
        legend += &format!("<span style=\"color:{colour}\">● {}</span> ", escaped(name));
    }
    format!("{svg}</svg><div>{legend}</div>")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}
