//! Values against one variable: bars in the terminal, and bars or lines in SVG.

use svg::Node;
use svg::node::element::Group;
use zpoly_sets::count::Number;
use zpoly_sets::num::{Int, Ratio};

use super::axis::{approximately, share};
use super::palette::mark_colour;
use super::shapes::{self, Legend, Position, label, path, polyline, rectangle, text_width, titled};

/// The longest bar, in characters.
const LONGEST_BAR: usize = 50;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
/// The size of the plotted area in a drawing.
const HEIGHT: f64 = 280.0;
const NARROWEST: f64 = 420.0;
const TOP: f64 = 44.0;
/// The most steps between the ticks of the values.
const MOST_STEPS: i64 = 7;

pub struct Series {
    pub name: String,
    pub values: Vec<Number>,
}

pub struct Chart {
    /// The name of the variable.
    pub name: String,
    /// The variable's values. Each series has a value for each.
    pub labels: Vec<String>,
    /// Where they stand between 0 and 1, if a line is to join them.
    pub places: Option<Vec<f64>>,
    pub series: Vec<Series>,
    /// Whether the domain goes on before the first value, and after the last.
    pub goes_on: [bool; 2],
}

/// The height of a value. An infinity has none.
fn height(number: &Number) -> Ratio {
    number.finite().cloned().unwrap_or(Ratio::ZERO)
}

impl Chart {
    /// The least and the greatest of the values and 0.
    fn extremes(&self) -> (Ratio, Ratio) {
        let values = || self.series.iter().flat_map(|series| &series.values).map(height);
        (values().fold(Ratio::ZERO, Ratio::min), values().fold(Ratio::ZERO, Ratio::max))
    }

    /// One block of bars a series, all on one scale.
    pub fn as_text(&self, columns: Option<usize>) -> String {
        let left = self.labels.iter().chain([&self.name]).map(|text| text.chars().count()).max().unwrap_or(0);
        let texts = self.series.iter().flat_map(|it| it.values.iter().map(Number::to_string).chain([it.name.clone()]));
        let right = texts.map(|text| text.chars().count()).max().unwrap_or(0);
        let length = 8 * columns.unwrap_or(usize::MAX).saturating_sub(left + right + 6).clamp(1, LONGEST_BAR);
        let (least, most) = self.extremes();
        let unit = if least == most { Ratio::ZERO } else { Ratio::from(Int::from(length)) / (most - &least) };
        let eighths = |value: Ratio| ((value - &least) * &unit).floor().to_usize().unwrap_or(0);
        let zero = eighths(Ratio::ZERO);
        let more = |side: usize| self.goes_on[side].then(|| format!("{:>left$}", "⋮"));
        let block = |series: &Series| {
            let rows = self.labels.iter().zip(&series.values).map(|(at, number)| {
                let end = eighths(height(number));
                let (before, after) = (zero.saturating_sub(end).div_ceil(8), end.saturating_sub(zero));
                let (negative, positive) = ("█".repeat(before), "█".repeat(after / 8) + EIGHTHS[after % 8]);
                format!("{at:>left$}  {:>right$} {negative:>1$}│{positive}", number.to_string(), zero.div_ceil(8))
            });
            let heading = format!("{:>left$}  {:>right$}", self.name, series.name);
            [heading].into_iter().chain(more(0)).chain(rows).chain(more(1)).collect::<Vec<_>>().join("\n")
        };
        self.series.iter().map(block).collect::<Vec<_>>().join("\n\n")
    }

    pub fn as_svg(&self) -> String {
        let ticks = round_values(self.extremes());
        let count = self.labels.len() as f64;
        let widest_label = self.labels.iter().map(|text| text_width(text)).fold(0.0, f64::max) + 10.0;
        let page = Page {
            chart: self,
            left: 20.0 + ticks.iter().map(|tick| text_width(&tick_text(tick))).fold(0.0, f64::max),
            width: (count * widest_label.max(36.0)).clamp(NARROWEST, shapes::LONGEST_SIDE),
            ticks,
        };
        let mut legend = Legend::at((page.left, TOP + HEIGHT + 44.0));
        let mut plot = page.axes(widest_label);
        for (index, series) in self.series.iter().enumerate() {
            let style = || Group::new().set("fill", mark_colour(index));
            plot.append(style().add(if self.places.is_some() { page.line(index) } else { page.bars(index) }));
            if self.series.len() > 1 {
                let sample = shapes::mark(if self.places.is_some() { index } else { 1 }, legend.next, 4.5);
                legend.add(style().add(sample), &series.name);
            }
        }
        let right = page.left + page.width + 36.0 + text_width(&self.name);
        let width = right.max(legend.right).max(page.left + text_width(&self.series[0].name));
        shapes::blank_page(width, legend.next.1 - 4.0).add(plot).add(legend.group).to_string()
    }
}

/// Multiples of 1, 2 or 5 times a power of ten, from at most `least` to at least `most`.
fn round_values((least, most): (Ratio, Ratio)) -> Vec<Ratio> {
    let span = if least == most { Ratio::ONE } else { &most - &least };
    let power = |number: &Int| Int::from(10_i64).pow(number.to_string().len());
    let mut decade = Ratio::new(power(span.numerator()), power(span.denominator()) * 100);
    if least.is_integer() && most.is_integer() {
        decade = decade.max(Ratio::ONE);
    }
    let steps = (0..4).flat_map(|power| [1, 2, 5].map(|digit| &decade * &Int::from(digit * 10_i64.pow(power)).into()));
    let step = steps.into_iter().find(|step| step * &Ratio::from(Int::from(MOST_STEPS)) >= span).unwrap_or(span);
    let first = (&least / &step).floor();
    let count = ((&most / &step).ceil() - &first).to_i64().unwrap_or(1).max(1);
    (0..=count).map(|index| &step * &Ratio::from(&first + index)).collect()
}

/// `250`, `0.25`, or `25e9` for a long number.
fn tick_text(value: &Ratio) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match value.is_integer() {
        true if text.len() > 7 => format!("{digits}e{}", text.len() - digits.len()),
        true => text,
        false if *value.denominator() > 10_000 => text,
        false => format!("{:.4}", approximately(value)).trim_end_matches('0').into(),
    }
}

struct Page<'a> {
    chart: &'a Chart,
    left: f64,
    width: f64,
    ticks: Vec<Ratio>,
}

impl Page<'_> {
    /// The room for one value of the variable, if they are evenly spaced.
    fn pitch(&self) -> f64 {
        self.width / self.chart.labels.len() as f64
    }

    fn x(&self, index: usize) -> f64 {
        match &self.chart.places {
            Some(places) => self.left + 28.0 + (self.width - 56.0) * places[index],
            None => self.left + self.pitch() * (index as f64 + 0.5),
        }
    }

    fn y(&self, value: &Ratio) -> f64 {
        TOP + HEIGHT * (1.0 - share(value, &self.ticks[0], &self.ticks[self.ticks.len() - 1]))
    }

    fn axes(&self, widest_label: f64) -> Group {
        let Chart { name, labels, series, goes_on, .. } = self.chart;
        let (right, foot) = (self.left + self.width, TOP + HEIGHT + 16.0);
        let level = |value: &Ratio| polyline(&[(self.left, self.y(value)), (right, self.y(value))]);
        let mut axes = Group::new().add(shapes::faint_lines(self.ticks.iter().map(level).collect()));
        axes.append(path(level(&Ratio::ZERO)).set("stroke", "#333333"));
        for tick in &self.ticks {
            axes.append(label(&tick_text(tick), (self.left - 8.0, self.y(tick)), "end"));
        }
        let mut free_from = f64::MIN;
        for (index, text) in labels.iter().enumerate() {
            if self.x(index) >= free_from {
                axes.append(label(text, (self.x(index), foot), "middle"));
                free_from = self.x(index) + if labels.len() > 40 { 2.0 } else { 0.99 } * widest_label;
            }
        }
        let more = |side: usize| if goes_on[side] { "…" } else { "" };
        axes.append(label(more(0), (self.left, foot), "end"));
        axes.append(shapes::axis_name(format!("{} {name}", more(1)).trim(), (right + 6.0, foot), "start"));
        if let [only] = &series[..] {
            axes.append(shapes::axis_name(&only.name, (self.left - 8.0, 14.0), "start"));
        }
        axes
    }

    fn title(&self, series: &Series, index: usize) -> String {
        let Chart { name, labels, .. } = self.chart;
        let variable = if name.is_empty() { String::new() } else { format!("{name} = ") };
        format!("{variable}{}: {} = {}", labels[index], series.name, series.values[index])
    }

    /// The value beside its mark or bar, if it fits in `room`. An infinity has nothing else to show for it.
    fn value_labels(&self, series: &Series, room: f64, at: impl Fn(usize) -> Position) -> Group {
        let texts: Vec<String> = series.values.iter().map(Number::to_string).collect();
        let all_fit = texts.iter().all(|text| 0.85 * text_width(text) <= room);
        let shown = texts.iter().enumerate().filter(|(index, _)| all_fit || series.values[*index].finite().is_none());
        shown.fold(Group::new(), |group, (index, text)| group.add(shapes::small_label(text, at(index))))
    }

    fn bars(&self, which: usize) -> Group {
        let (series, count) = (&self.chart.series[which], self.chart.series.len() as f64);
        let filled = if self.pitch() < 6.0 { self.pitch() } else { (0.78 * self.pitch()).min(64.0 * count) };
        let (width, zero) = (filled / count, self.y(&Ratio::ZERO));
        let left = |index: usize| self.x(index) - filled / 2.0 + width * which as f64;
        let top = |index: usize| self.y(&height(&series.values[index])).min(zero);
        let room = if count > 1.0 { width } else { self.pitch() };
        let mut bars = self.value_labels(series, room, |index| (left(index) + width / 2.0, top(index) - 9.0));
        for (index, value) in series.values.iter().enumerate() {
            let bar = rectangle((left(index), top(index)), (width, (self.y(&height(value)) - zero).abs()));
            bars.append(titled(bar, &self.title(series, index)));
        }
        bars
    }

    fn line(&self, which: usize) -> Group {
        let series = &self.chart.series[which];
        let at = |index: usize| (self.x(index), self.y(&height(&series.values[index])));
        let indices: Vec<usize> = (0..series.values.len()).collect();
        let stretches = || indices.split(|&index| series.values[index].finite().is_none());
        let drawn = |stretch: &[usize]| polyline(&stretch.iter().map(|&index| at(index)).collect::<Vec<_>>());
        let data = stretches().filter(|stretch| !stretch.is_empty()).map(drawn).collect();
        let line = path(data).set("fill", "none").set("stroke", mark_colour(which)).set("stroke-width", 1.8);
        let closest = indices.windows(2).map(|it| self.x(it[1]) - self.x(it[0])).fold(f64::MAX, f64::min);
        let room = if self.chart.series.len() > 1 { 0.0 } else { closest };
        let mut group = Group::new().add(line.set("stroke-linejoin", "round"));
        for &index in stretches().flatten() {
            let mark = shapes::mark(which, at(index), (0.4 * self.pitch()).clamp(1.0, 4.0));
            group.append(titled(mark, &self.title(series, index)));
        }
        // A label keeps clear of a steep line on the side that the line leaves free.
        let beside = |index: usize| {
            let ((x, y), before, after) =
                (at(index), at(index.saturating_sub(1)), at((index + 1).min(indices.len() - 1)));
            let shift = 0.4 * text_width(&series.values[index].to_string());
            match (y - before.1 > 20.0, y - after.1 > 20.0) {
                (true, true) => (x, y + 14.0),
                (true, false) => (x + shift, y - 13.0),
                (false, true) => (x - shift, y - 13.0),
                (false, false) => (x, y - 13.0),
            }
        };
        group.add(self.value_labels(series, room, beside))
    }
}
