//! The body of the page for a proposal: flagged values, the others, and the sources beside them.

use maud::{Markup, PreEscaped, html};

use super::entries::{Entry, State, entries};
use super::links::Links;
use super::marks::{Mark, Marks};
use super::paths::{room_for, shortened};
use super::rows::{self, List, Rows};
use super::table::Table;
use super::text::{BRIEF_NAME, pointer, segment_name, visible};
use super::values::Values;
use super::{json, sources, stages};
use crate::audit::Audit;
use crate::contract::{Checked, Contract};
use crate::printable::printable;
use crate::schema::Outline;

/// Repaired paths that the notice names. The rows are marked too.
const NAMED_REPAIRS: usize = 50;

pub(super) fn body<C: Contract>(checked: &Checked<C>, audit: &Audit) -> Vec<Markup> {
    let (json, respelled) = (checked.to_json(), checked.respelled_json());
    let shown = respelled.as_ref().unwrap_or(&json);
    let (sources, sent) = (checked.request().sources(), &checked.record().json);
    let (Rows { listed, unlisted }, lists) = rows::in_order(checked, &json, shown);
    let entries = entries(listed, sources, Outline::borrowed::<C>());
    let (room, links) = (room_for(sent.len()), Links::new(sources, sent.as_bytes()));

    let mut values = Values::new(&json, sources, &links, room);
    let first_other = if entries.iter().any(|it| it.state.has_reasons()) {
        "Other values"
    } else {
        "Proposed values"
    };
    let section =
        |heading, list: Markup| html! { @if !list.0.is_empty() { h3 { (heading) } (list) } };
    let mut listed = html! {
        (section("Flagged", values.list(&entries, |state| state == State::Flagged)))
        (section("Settled by a rule", values.list(&entries, |state| state == State::Settled)))
        (section(first_other, others(&entries, &lists, &mut values)))
        @if unlisted != 0 {
            p { strong { "Values without a quote that are shown only in the JSON below: " (unlisted) "." } }
        }
    };
    listed.0.shrink_to_fit();
    let constants = values.list(&entries, |state| state == State::Constant);
    let mut room_for_titles = room / 2;
    let title = |number: usize| {
        let path = entries.get(number).filter(|_| room_for_titles != 0)?.row.name();
        path.first()?;
        let names: Vec<_> = shortened(path, BRIEF_NAME).0.iter().map(segment_name).collect();
        let title = printable(&names.join(" › "), BRIEF_NAME).to_string();
        room_for_titles = room_for_titles.saturating_sub(title.len() + " title=\"\"".len());
        Some(title)
    };
    let mut body = vec![legend(&entries, unlisted), notices(checked, audit)];
    body.extend(sources::beside(listed, sources, &marks(&entries, &links), &links, title));
    body.push(html! {
        div.more {
            @if !constants.0.is_empty() {
                details { summary { "Values that the contract fixes" } (constants) }
            }
            (stages::list(audit, &[]))
            details open[unlisted != 0] {
                summary { "The proposal as JSON" }
                pre tabindex="0" { (visible(&json::readable(shown, room))) }
            }
        }
    });
    body
}

/// The values without a flag, in order. A table keeps its flagged cells, so that it stays whole.
fn others(entries: &[Entry], lists: &[List], values: &mut Values) -> Markup {
    let part = |range| entries.get(range).unwrap_or_default();
    let is_other = |state: State| !state.has_reasons() && state != State::Constant;
    let (mut html, mut done) = (String::new(), 0);
    for List { depth, rows } in lists {
        let is_free = done <= rows.start;
        if let Some(table) = is_free.then(|| Table::of(part(rows.clone()), *depth)).flatten() {
            html += &values.list(part(done..rows.start), is_other).0;
            html += &table.render(values).0;
            done = rows.end;
        }
    }
    PreEscaped(html + &values.list(part(done..entries.len()), is_other).0)
}

/// A rival shows above all else, and a quote's first place above the further places of another.
fn marks(entries: &[Entry], links: &Links) -> Marks {
    let mut marks = Marks::default();
    for &Entry { number, state, ref quotes, .. } in entries {
        let rival = Mark { class: "rival", rank: 0, value: number, is_target: false };
        for quote in quotes {
            let own = quote.places.iter().take(quote.judged).enumerate().map(|(at, &bytes)| {
                let (class, rank) = match (quote.is_rival, state) {
                    (true, _) => ("rival", 0),
                    (false, _) if at != 0 => (state.class(), 3),
                    (false, State::Flagged) => (state.class(), 1),
                    (false, _) => (state.class(), 2),
                };
                (bytes, Mark { class, rank, is_target: at == 0 || quote.is_rival, ..rival })
            });
            for (bytes, mark) in own.chain(quote.citation.rivals.iter().map(|it| (it, rival))) {
                let place = links.locate(quote.citation.source_id(), bytes);
                place.into_iter().for_each(|place| marks.add(place, mark));
            }
        }
    }
    marks
}

/// How many values are in each state, and what that state means.
fn legend(entries: &[Entry], unlisted: usize) -> Markup {
    let count = |state| {
        let listed = entries.iter().filter(|entry| entry.state == state).count();
        listed + if state == State::Unchecked { unlisted } else { 0 }
    };
    let mut quotes = entries.iter().flat_map(|entry| &entry.quotes);
    let has_rival = quotes.any(|quote| quote.is_rival || !quote.citation.rivals.is_empty());
    html! {
        ul.legend {
            @if count(State::Flagged) == 0 { li { "No value is flagged, which does not make any value true." } }
            @for state in State::SHOWN {
                @if count(state) != 0 { li { b { (count(state)) } " " (state) " " (state.meaning()) } }
            }
            @if has_rival { li { span.state.rival { "rival" } " what the source has instead, or besides" } }
        }
    }
}

/// All that was done to the response on its way here.
fn notices<C: Contract>(checked: &Checked<C>, audit: &Audit) -> Markup {
    let mut all: Vec<_> =
        checked.normalized().iter().map(|step| html! { "Normalised: " (step) "." }).collect();
    if !checked.repaired().is_empty() {
        all.push(html! {
            "Repaired: attempt " (audit.attempt) " changed "
            @for (index, path) in checked.repaired().iter().take(NAMED_REPAIRS).enumerate() {
                @if index != 0 { ", " }
                @if path.0.is_empty() { "the whole response" } @else { (pointer(path)) }
            }
            @if checked.repaired().len() > NAMED_REPAIRS { " and " (checked.repaired().len() - NAMED_REPAIRS) " more" }
            "."
        });
    }
    all.extend(checked.hold().map(|hold| html! { (hold.message()) }));
    all.extend(audit.edited.then(|| html! { "Edited: a reviewer wrote this version." }));
    all.extend(
        (!audit.duplicate_keys_checked)
            .then(|| html! { "It came already parsed, so repeated keys could not be checked." }),
    );
    html! { @if !all.is_empty() { ul.notices { @for notice in all { li { (notice) } } } } }
}
