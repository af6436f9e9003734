//! Quantiles of weighted values.

/// Values in order, each with the weight of itself and all before it.
pub(super) struct Distribution(Vec<(f64, f64)>);

impl Distribution {
    /// From values and their weights. Those of no weight are left out.
    pub fn weighted(samples: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut samples: Vec<_> = samples.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut total = 0.0;
        for (_, weight) in &mut samples {
            total += *weight;
            *weight = total;
        }
        Self(samples)
    }

    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        Self::weighted(values.into_iter().map(|value| (value, 1.0)))
    }

    /// The value that this share of the weight is at or below. With no values, it is zero.
    pub fn quantile(&self, share: f64) -> f64 {
        let Some(&(last, total)) = self.0.last() else { return 0.0 };
        let index = self.0.partition_point(|&(_, weight)| weight < share * total);
        self.0.get(index).map_or(last, |&(value, _)| value)
    }
}
