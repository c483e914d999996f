//! Quotients of counts, piece by piece.

use serde_json::{Value as Json, json};
use zpoly_notation::print::function::{Spelled, write_domain};
use zpoly_notation::print::names::Names;
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Group, Role, Sign, Sink};
use zpoly_notation::print::{write_parameters, write_space};
use zpoly_notation::readable;
use zpoly_sets::count::{Piecewise, Quasi, Quotient};
use zpoly_sets::error::Result;

use super::functions::{describe_pieces, piece_sheet, polynomial, value_sheet};
use super::relations::most_points;
use super::{Detail, Format, Object, Sheet, Show, latex};

impl Show for Piecewise<Quotient> {
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let formula = |quotient: &Quotient, names: &Names| {
            let text = |part: &Quasi| {
                readable::formula(part, names).map(|text| if text.contains(' ') { format!("({text})") } else { text })
            };
            let mut formula = format!("{} / {}", text(quotient.numerator())?, text(quotient.denominator())?);
            for factor in quotient.cancelled() {
                formula += &format!(", unless {} = 0", text(factor)?);
            }
            Ok(formula)
        };
        let values = value_sheet(self, most_points(detail))?;
        Ok(vec![values.map_or_else(|| piece_sheet(self, detail.spelling(), &formula), Ok)?])
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        describe_pieces(self, object, |quotient, _| {
            let cancelled: Json = quotient.cancelled().iter().map(polynomial).collect();
            let (numerator, denominator) = (polynomial(quotient.numerator()), polynomial(quotient.denominator()));
            json!({ "numerator": numerator, "denominator": denominator, "cancelled": cancelled })
        })
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        let typeset = |write: &dyn Fn(&mut Phrase)| latex::typeset(Phrase::of(write).whole());
        let mut pieces = Vec::new();
        for part in self.parts() {
            let names = Names::new(self.params(), &part.space);
            let tuple = typeset(&|out| {
                write_space(out, &part.space, &mut |out, at, _| {
                    out.put(Role::Variable, names.get(self.params().len() + at))
                });
                if !part.space.is_params() {
                    out.sign(Sign::Arrow);
                }
            });
            let sum = |function: &Quasi| {
                let phrase = Phrase::of(|out| function.write(out, &names));
                let is_one_group = phrase.whole().parts().count() == 1;
                latex::typeset(
                    phrase.whole().find(Group::Parentheses).filter(|_| is_one_group).unwrap_or(phrase.whole()),
                )
            };
            for piece in &part.pieces {
                let (above, below) = (sum(piece.value.numerator()), sum(piece.value.denominator()));
                let condition = typeset(&|out| write_domain(out, &piece.domain, &names));
                let factors: String =
                    piece.value.cancelled().iter().map(|it| format!(r",\ {} \ne 0", sum(it))).collect();
                pieces
                    .push(format!(r"\left\{{\, {tuple} \frac{{{above}}}{{{below}}} {condition}{factors} \,\right\}}"));
            }
        }
        let parameters = typeset(&|out| write_parameters(out, self.params()));
        Ok((format == Format::Latex).then(|| format!("{parameters} {}", pieces.join(r" \cup ")).trim().into()))
    }
}
