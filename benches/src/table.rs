//! Timing, and results as Markdown and as a chart.

use std::fmt::{self, Write};
use std::hint::black_box;
use std::time::Instant;

pub fn seconds<R>(work: impl FnOnce() -> R) -> f64 {
    let started = Instant::now();
    black_box(work());
    started.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median seconds of each, taking turns so that a noisy spell hits all alike.
pub fn race<const N: usize>(rounds: usize, mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let times: Vec<[f64; N]> = (0..rounds).map(|_| rivals.each_mut().map(seconds)).collect();
    std::array::from_fn(|rival| median(times.iter().map(|round| round[rival]).collect()))
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn time(seconds: f64) -> String {
    let (value, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
        .map(|(scale, unit)| (seconds * scale, unit))
        .into_iter()
        .find(|&(value, _)| value >= 1.0)
        .unwrap_or((seconds * 1e9, "ns"));
    if seconds.is_nan() {
        "-".into()
    } else {
        format!("{value:.0$} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
    }
}

pub fn ratio(ratio: f64) -> String {
    if ratio.is_nan() { "-".into() } else { format!("{ratio:.0$}x", 1 + usize::from(ratio < 3.0)) }
}

pub struct Table {
    title: &'static str,
    rows: Vec<Vec<String>>,
    /// For the chart: a label, and our lead over Parry and over the faster plugin.
    pub bars: Vec<(String, [f64; 2])>,
}

impl Table {
    pub fn new(title: &'static str, columns: &[&str]) -> Self {
        let rows = vec![
            columns.iter().map(|&column| column.into()).collect(),
            vec!["---".into(); columns.len()],
        ];
        Self { title, rows, bars: Vec::new() }
    }

    pub fn row<const N: usize>(&mut self, cells: [String; N]) {
        self.rows.push(cells.into());
    }

    /// A row of our time, a peer's, and the ratio.
    pub fn versus(&mut self, label: &str, [ours, theirs]: [f64; 2]) {
        self.row([label.into(), time(ours), time(theirs), ratio(theirs / ours)]);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "### {}\n", self.title)?;
        self.rows.iter().try_for_each(|row| writeln!(f, "| {} |", row.join(" | ")))
    }
}

/// Replaces each table under its heading on the performance page, and redraws the chart.
pub fn write_docs(tables: &[Table]) -> std::io::Result<()> {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let mut page = std::fs::read_to_string(docs.join("performance.md"))?;
    for table in tables {
        let heading = format!("### {}\n\n", table.title);
        let start = page
            .find(&heading)
            .ok_or_else(|| std::io::Error::other(format!("the page lacks {heading}")))?;
        let old: usize = page[start + heading.len()..]
            .split_inclusive('\n')
            .take_while(|line| line.starts_with('|'))
            .map(str::len)
            .sum();
        page.replace_range(start..start + heading.len() + old, &table.to_string());
        if !table.bars.is_empty() {
            std::fs::write(
                docs.join("images/speed.svg"),
                chart(&table.bars).map_err(std::io::Error::other)?,
            )?;
        }
    }
    std::fs::write(docs.join("performance.md"), page)
}

fn chart(bars: &[(String, [f64; 2])]) -> Result<String, fmt::Error> {
    const LEFT: f64 = 270.0;
    const SERIES: [(&str, &str); 2] = [
        ("#7aa7d9", "our cost against bare Parry"),
        ("#f0a45c", "the whole frame against the faster of Avian and bevy_rapier"),
    ];
    let (height, unit) =
        (84 + 42 * bars.len(), 440.0 / bars.iter().flat_map(|bar| bar.1).fold(1.0, f64::max));
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{height}" font-family="sans-serif" font-size="13" fill="#dfe3ea">"##
    );
    writeln!(
        svg,
        r##"<rect width="780" height="{height}" rx="8" fill="#171b22"/><text x="20" y="28" font-size="16">Times as fast</text>"##
    )?;
    for (index, (color, legend)) in SERIES.into_iter().enumerate() {
        let y = 16 + 20 * index;
        writeln!(
            svg,
            r#"<rect x="{LEFT}" y="{y}" width="12" height="12" fill="{color}"/><text x="{}" y="{}">{legend}</text>"#,
            LEFT + 18.0,
            y + 11
        )?;
        for (row, (label, ratios)) in bars.iter().enumerate() {
            let (y, width) = (70 + 42 * row + 17 * index, ratios[index] * unit);
            writeln!(
                svg,
                r#"<rect x="{LEFT}" y="{y}" width="{width:.1}" height="15" fill="{color}"/>"#
            )?;
            writeln!(
                svg,
                r#"<text x="{:.1}" y="{}">{}</text>"#,
                LEFT + width + 6.0,
                y + 12,
                ratio(ratios[index])
            )?;
            if index == 0 {
                writeln!(
                    svg,
                    r#"<text x="{}" y="{}" text-anchor="end">{label}</text>"#,
                    LEFT - 12.0,
                    y + 21
                )?;
            }
        }
    }
    writeln!(
        svg,
        r##"<path d="M{:.1} 62V{}" stroke="#171b22" stroke-dasharray="3 2"/></svg>"##,
        LEFT + unit,
        height - 12
    )?;
    Ok(svg)
}
