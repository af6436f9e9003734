//! Numbers with units.

pub(in crate::hologram) const MM_PER_INCH: f64 = 25.4;

/// What a setting's numbers measure, which decides the units that they may carry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    Length,
    Speed,
    Duration,
    Plain,
}

impl Measure {
    /// From a setting's unit, or the form of its value.
    pub fn of(unit: &str) -> Self {
        match unit {
            "mm" | "WxH" | "X,Y" | "X,Y,DIAMETER" => Self::Length,
            "mm/min" => Self::Speed,
            "minutes" => Self::Duration,
            _ => Self::Plain,
        }
    }

    /// Each unit, and its worth in the unit that bare numbers have.
    fn units(self) -> &'static [(&'static str, f64)] {
        match self {
            Self::Length => &[
                ("mm", 1.0),
                ("cm", 10.0),
                ("m", 1000.0),
                ("um", 0.001),
                ("µm", 0.001),
                ("in", MM_PER_INCH),
                ("inch", MM_PER_INCH),
                ("inches", MM_PER_INCH),
                ("\"", MM_PER_INCH),
            ],
            Self::Speed => {
                &[("mm/min", 1.0), ("mm/s", 60.0), ("in/min", MM_PER_INCH), ("ipm", MM_PER_INCH)]
            }
            Self::Duration => &[("min", 1.0), ("h", 60.0)],
            Self::Plain => &[],
        }
    }

    /// What to tell someone whose text is not a number.
    pub fn expectation(self) -> String {
        let units = match self {
            Self::Length => ", in mm or followed by cm, m, um or in",
            Self::Speed => ", in mm/min or followed by mm/s or in/min",
            Self::Duration => ", in minutes or followed by h",
            Self::Plain => "",
        };
        format!("a number, with a point for decimals{units}")
    }

    /// A number as written, and the worth of its unit if it has one.
    pub fn split(self, text: &str) -> Option<(f64, Option<f64>)> {
        let text = text.trim().to_lowercase();
        if let Ok(number) = text.parse() {
            return Some((number, None));
        }
        self.units().iter().find_map(|&(unit, worth)| {
            let number = text.strip_suffix(unit)?.trim_end().parse().ok()?;
            Some((number, Some(worth)))
        })
    }

    /// Numbers parted by `x` or commas. A unit on the last serves all that have none, as in `4x6in`.
    pub fn parse_list(self, text: &str) -> Option<Vec<f64>> {
        let parts = text.split([',', 'x', 'X', '×']).map(|part| self.split(part));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        let shared = parts.last()?.1;
        let convert = |&(number, worth): &(f64, Option<f64>)| match worth.or(shared) {
            // To the nanometre, so that 3in is 76.2 and not 76.19999999999999.
            Some(worth) => (number * worth * 1e6).round() / 1e6,
            None => number,
        };
        Some(parts.iter().map(convert).collect())
    }
}

/// Reads a length in millimetres, which may carry a unit: `0.05`, `10cm` or `0.002in`.
pub fn parse_length(text: &str) -> Option<f64> {
    single(Measure::Length, text)
}

/// Reads a feed in millimetres a minute, which may carry a unit: `600`, `10mm/s` or `24in/min`.
pub fn parse_feed(text: &str) -> Option<f64> {
    single(Measure::Speed, text)
}

/// Reads a time in minutes, which may carry a unit: `90`, `90min` or `1.5h`.
pub fn parse_minutes(text: &str) -> Option<f64> {
    single(Measure::Duration, text)
}

pub(super) fn single(measure: Measure, text: &str) -> Option<f64> {
    match measure.parse_list(text)?[..] {
        [number] => Some(number),
        _ => None,
    }
}
