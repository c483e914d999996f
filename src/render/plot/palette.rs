//! Colours. Those of marks and arrows are M. Okabe's and K. Ito's, which colour-blind readers can tell apart.

const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
pub const ARROW_COLOURS: [&str; 5] = ["#333333", "#d55e00", "#009e73", "#cc79a7", "#0072b2"];

/// From pale yellow over green to dark blue. It only gets darker, so it survives grey print.
const RAMP: [[f64; 3]; 5] =
    [[252.0, 250.0, 212.0], [176.0, 224.0, 180.0], [76.0, 184.0, 196.0], [36.0, 110.0, 176.0], [24.0, 44.0, 116.0]];
/// Steps of this many degrees around a circle stay as far from each other as steps can.
const GOLDEN_ANGLE: f64 = 137.507_764;

/// The colour of the marks of one space, or of one series of a chart.
pub fn mark_colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour([u8; 3]);

impl Colour {
    /// One of an endless row of different hues, at a `lightness` from 0 (black) to 1 (white).
    pub fn nth(index: usize, lightness: f64) -> Colour {
        let hue = (205.0 + GOLDEN_ANGLE * index as f64) / 30.0;
        let reach = 0.7 * lightness.min(1.0 - lightness);
        // From hue and lightness to red, green and blue, as CSS defines it.
        Colour([0.0, 8.0, 4.0].map(|phase| {
            let sector = (phase + hue) % 12.0;
            (255.0 * (lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0))).round() as u8
        }))
    }

    /// The colour of a value that lies this `share` of the way from the least to the greatest.
    pub fn on_ramp(share: f64) -> Colour {
        let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
        let below = (place as usize).min(RAMP.len() - 2);
        let (from, to, step) = (RAMP[below], RAMP[below + 1], place - below as f64);
        Colour([0, 1, 2].map(|channel| (from[channel] + step * (to[channel] - from[channel])).round() as u8))
    }

    /// Whether text on it has to be white.
    pub fn is_dark(self) -> bool {
        let [red, green, blue] = self.0.map(f64::from);
        0.3 * red + 0.59 * green + 0.11 * blue < 128.0
    }

    pub fn hex(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }

    /// `text` with this colour as its background, rounded to the 216 colours that terminals have.
    pub fn behind(self, text: &str) -> String {
        let [red, green, blue] = self.0.map(|channel| channel.saturating_sub(35) / 40);
        let ink = if self.is_dark() { 231 } else { 16 };
        format!("\x1b[38;5;{ink};48;5;{}m{text}\x1b[0m", 16 + 36 * red + 6 * green + blue)
    }
}
