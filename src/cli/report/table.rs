//! The report as a table, with one column for each model.

use std::collections::BTreeMap;

use super::tally::{Field, Report, Tally};
use crate::printable::printable;
use crate::rejection::Stage;

const BAR: usize = 10;
/// Codes or paths that are listed.
const COMMONEST: usize = 8;
/// Models in one block of columns, which keeps a line within about 120 characters.
const SIDE_BY_SIDE: usize = 4;
const NAME_CAP: usize = 100;

/// A label, and a cell for each model. A heading has no cells.
type Line = (String, Vec<String>);

pub(super) fn render(report: &Report) -> String {
    let models: Vec<_> = report.models.iter().collect();
    models.chunks(SIDE_BY_SIDE).map(block).collect::<Vec<_>>().join("\n")
}

fn block(models: &[(&String, &Tally)]) -> String {
    let mut table =
        Table { tallies: models.iter().map(|(_, tally)| *tally).collect(), lines: Vec::new() };
    table.lines.push((
        String::new(),
        models.iter().map(|(name, _)| printable(name, NAME_CAP).to_string()).collect(),
    ));
    table.shares("pass with no flag", |tally| (tally.no_flag, tally.cases));
    table.shares("of those with a truth, wrong", |tally| {
        (tally.no_flag_wrong, tally.no_flag_with_truth)
    });
    table.lines.push((
        "  cases".into(),
        table.tallies.iter().map(|tally| format!("{:>6}", tally.cases)).collect(),
    ));

    table.heading("Outcomes, of all cases");
    table.shares("review_required", |tally| (tally.review_required, tally.cases));
    for stage in Stage::ALL {
        table.shares_if_any(&format!("blocked at {stage}"), |t| {
            (t.blocked.get(stage).copied().unwrap_or(0), t.cases)
        });
    }
    table.commonest("Commonest codes, of all cases", |tally| &tally.codes);
    table.commonest("Commonest paths, of all cases", |tally| &tally.paths);
    table.fields("Unknown, of passing proposals", |tally, field| {
        (field.unknown, tally.review_required)
    });
    table.fields("Flagged, of passing proposals", |tally, field| {
        (field.flagged, tally.review_required)
    });
    if table.tallies.iter().any(|tally| tally.with_truth != 0) {
        table.heading("With a wrong value, of passing proposals with a truth");
        table.shares("flagged", |tally| (tally.wrong_flagged, tally.with_truth));
        table.shares("unflagged", |tally| (tally.wrong_unflagged, tally.with_truth));
        table.fields("Wrong, of passing proposals with a truth", |tally, field| {
            (field.wrong, tally.with_truth)
        });
    }
    table.text()
}

struct Table<'a> {
    tallies: Vec<&'a Tally>,
    lines: Vec<Line>,
}

impl Table<'_> {
    fn heading(&mut self, title: &str) {
        self.drop_empty_section();
        self.lines.push((format!("\n{title}"), Vec::new()));
    }

    fn drop_empty_section(&mut self) {
        self.lines.pop_if(|(_, cells)| cells.is_empty());
    }

    fn shares(&mut self, label: &str, measure: impl Fn(&Tally) -> (usize, usize)) {
        let cells = self.tallies.iter().map(|tally| cell(measure(tally))).collect();
        self.lines.push((format!("  {}", printable(label, NAME_CAP)), cells));
    }

    fn shares_if_any(&mut self, label: &str, measure: impl Fn(&Tally) -> (usize, usize)) {
        if self.tallies.iter().any(|tally| measure(tally).0 != 0) {
            self.shares(label, measure);
        }
    }

    fn commonest<K: Ord + AsRef<str>>(
        &mut self,
        title: &str,
        counts: fn(&Tally) -> &BTreeMap<K, usize>,
    ) {
        let mut totals = BTreeMap::<&K, usize>::new();
        for (key, count) in self.tallies.iter().flat_map(|&tally| counts(tally)) {
            *totals.entry(key).or_default() += count;
        }
        let mut totals: Vec<_> = totals.into_iter().collect();
        totals.sort_by_key(|&(_, total)| std::cmp::Reverse(total));
        self.heading(title);
        for (key, _) in totals.into_iter().take(COMMONEST) {
            self.shares(key.as_ref(), |tally| {
                (counts(tally).get(key).copied().unwrap_or(0), tally.cases)
            });
        }
    }

    fn fields(&mut self, title: &str, measure: fn(&Tally, &Field) -> (usize, usize)) {
        let names: std::collections::BTreeSet<_> =
            self.tallies.iter().flat_map(|&tally| tally.fields.keys()).collect();
        self.heading(title);
        for name in names {
            self.shares_if_any(name, |tally| {
                measure(tally, tally.fields.get(name).unwrap_or(&Field::default()))
            });
        }
    }

    fn text(mut self) -> String {
        self.drop_empty_section();
        let rows = || self.lines.iter().filter(|(_, cells)| !cells.is_empty());
        let label_width = rows().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        let cell_width =
            rows().flat_map(|(_, cells)| cells).map(|cell| cell.chars().count()).max().unwrap_or(0);
        let line = |(label, cells): &Line| {
            let cells: String = cells.iter().map(|cell| format!("  {cell:cell_width$}")).collect();
            format!("{}\n", format!("{label:label_width$}{cells}").trim_end())
        };
        self.lines.iter().map(line).collect()
    }
}

fn cell((count, total): (usize, usize)) -> String {
    if total == 0 {
        return format!("{:>6}", "-");
    }
    // Rounding must not make a few look like none, or most like all.
    let scaled = |full: usize| {
        ((count * full + total / 2) / total)
            .clamp(usize::from(count != 0), full - usize::from(count != total))
    };
    format!(
        "{count:>6} {:>3}% {}{}",
        scaled(100),
        "█".repeat(scaled(BAR)),
        "·".repeat(BAR - scaled(BAR))
    )
}
