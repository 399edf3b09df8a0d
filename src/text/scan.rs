//! One pass over the tokens, which finds every figure and how each relates to its neighbours.

use std::cmp::Ordering;

use super::cursor::{Cursor, Setting};
use super::figure::{Doubt, Figure, Measure, Number, Unit, Value};
use super::language::{Role, Roles};
use super::lexer::{Gap, Kind};
use super::{Layer, clock, currency, date, measure, number, relative, scale};

/// The words that may stand between a negation and its figure: "not *want to book* 8".
const NEGATION_REACH: u8 = 3;

/// The bytes that a negation and those words may take.
const LONGEST_NEGATION: usize = 64;

/// The most tokens between the two ends of a range.
const LONGEST_JOINER: usize = 7;

/// The words that a figure other than a currency may begin with.
const FIRST_ROLES: Roles = date::FIRST_ROLES.union(clock::FIRST_ROLES).union(relative::FIRST_ROLES);

/// The tokens between two unknown words. No date or time reaches over an unknown word, so one that
/// needs a month, say, is not tried in a stretch that has none.
struct Stretch<'a> {
    end: Cursor<'a>,
    /// Of all its words.
    roles: Roles,
}

impl<'a> Stretch<'a> {
    fn around(at: Cursor<'a>) -> Self {
        let is_inside = |at: Cursor| !matches!(at.kind(), None | Some(Kind::Word(None)));
        let (mut end, mut roles) = (at, Roles::default());
        while is_inside(end.previous()) {
            end = end.previous();
        }
        while is_inside(end) {
            (end, roles) = (end.next(), roles.union(end.roles()));
        }
        Self { end, roles }
    }
}

/// The figures from `at` on, in the order of their tokens. It may leave out those that begin at the
/// offset `until` or later.
pub(super) fn figures(mut at: Cursor<'_>, until: usize, layer: Layer) -> Vec<Figure> {
    let mut figures = Vec::<Figure>::with_capacity(at.tokens_left() / 4);
    // The words that a negation may still pass over.
    let mut negation = None::<u8>;
    // The last number or date, with its first token and its end.
    let mut last = None::<(usize, Cursor, Cursor)>;
    let mut stretch = Stretch { end: at, roles: Roles::default() };
    while let Some(kind) = at.kind() {
        let is_plain = matches!(kind, Kind::Word(_) | Kind::Mark(_))
            && !at.roles().has_any(FIRST_ROLES)
            && !(layer == Layer::Measures && at.is(Role::Quarters));
        if is_plain
            && negation.is_none()
            && !at.may_be_currency()
            && !at.roles().has_any(const { Roles::of(&[Role::Idiom, Role::Negation]) })
        {
            at = at.next();
            continue;
        }
        negation = negation.filter(|&words| !ends_negation(at, words));
        if let Some(end) = at.after(Role::Idiom).or_else(|| round_the_clock(at)) {
            at = end;
            continue;
        } else if let Some(end) = at.after(Role::Negation) {
            // The last dot of "i.p.v." ends no sentence.
            let is_abbreviated = at.next().is_mark(".") && at.distance_to(end) > 1;
            (at, negation) =
                (if is_abbreviated { end.skip(".") } else { end }, Some(NEGATION_REACH));
            continue;
        }
        if !is_plain && at.distance_to(stretch.end) == 0 {
            stretch = Stretch::around(at);
        }
        let mut count = figures.len();
        let end = if is_plain { None } else { read(at, stretch.roles, layer, &mut figures) }
            .or_else(|| read_currency(at, &mut figures));
        // A currency before a number is now a part of it.
        if let Some(([.., last], new)) = figures.split_at_mut_checked(count)
            && matches!(last.value, Value::Currency(_))
            && let Some(amount) = new.iter_mut().find(|new| new.span.start <= last.span.start)
        {
            // In a cell of its own, it may also be the name of a row: `Korean won   1,165.70`.
            if at.gap() >= Gap::Wide && at.previous().is_word() {
                amount.span.start = at.span_to(at.next()).start;
                amount.reach.start = amount.span.start;
            } else {
                count -= 1;
                figures.remove(count);
            }
        }
        let new = figures.get_mut(count..).unwrap_or_default();
        let is_figure = |figure: &Figure| !matches!(figure.value, Value::Currency(_));
        let is_stated = new.iter().any(|figure| is_figure(figure) && !figure.is_incidental);
        if negation.is_some() {
            new.iter_mut().for_each(|figure| figure.doubt = Some(Doubt::Negated));
        }
        // "not tomorrow at 7 pm" denies the time too.
        let has_time = new.iter().any(|figure| matches!(figure.value, Value::Day(_)))
            && end.is_some_and(|end| end.is(Role::At));
        negation = negation
            .filter(|_| !is_stated || has_time)
            .and_then(|words| words.checked_sub(at.is_word().into()));
        if let Some((offset, end)) = new.iter().rposition(is_figure).zip(end) {
            if let Some((earlier, start, after)) = last
                && let Ok([low, high]) = figures.get_disjoint_mut([earlier, count + offset])
            {
                link([low, high], [start, after, at, end]);
            }
            if figures.get(count).is_some_and(|figure| figure.span.start >= until) {
                break;
            }
            last = Some((count + offset, at, end));
        }
        at = end.filter(|&end| at.distance_to(end) > 0).unwrap_or(at.next());
    }
    figures
}

/// Whether every number from `start` on is an article before an ordinary word, as in "eine Bäckerei".
pub(super) fn has_only_articles(start: Cursor) -> bool {
    const ARTICLES: Roles = Roles::of(&[Role::Article, Role::Halves, Role::Single]);
    // "anderthalb" needs no scale after it, as "a" and "half" do.
    let is_count = |at: Cursor| at.senses(Role::Halves).any(|(sense, _)| sense.value > 2);
    let is_ordinary = |at: Cursor| {
        matches!(at.kind(), Some(Kind::Word(None)))
            && at.gap() == Gap::Space
            && !at.may_be_currency()
            && scale::in_currency(at).is_none()
    };
    let mut all =
        std::iter::successors(Some(start), |at| Some(at.next())).take(start.tokens_left());
    all.all(|at| match at.kind() {
        Some(Kind::Digits(_) | Kind::Numeral) => false,
        _ => {
            !at.roles().has_any(FIRST_ROLES.without(ARTICLES))
                && (!at.roles().has_any(ARTICLES) || is_ordinary(at.next()) && !is_count(at))
        }
    })
}

/// Whether a negation at the end of a text would deny a figure that follows it: "we do not want".
pub(crate) fn is_negated_after(text: &str) -> bool {
    let start = (text.len().saturating_sub(LONGEST_NEGATION)..text.len())
        .find(|&at| text.is_char_boundary(at));
    let probe = [text.get(start.unwrap_or(text.len())..).unwrap_or_default(), "1"].concat();
    let all = Setting::default()
        .with_cursor(&probe, 0..probe.len(), |at| figures(at, usize::MAX, Layer::Plain));
    all.last().is_some_and(|last| last.span.end == probe.len() && last.is_negated())
}

/// Whether a new clause begins at `at`. The negation may still pass over so many `words`.
fn ends_negation(at: Cursor, words: u8) -> bool {
    let is_new_line = at.gap() >= Gap::Tab
        && words != NEGATION_REACH
        && !at.text().starts_with(char::is_lowercase);
    // "nicht ca. 8", "not Friday, 15 January".
    let is_inside = at.is_mark(".") && at.follows(Role::Hedge) && at.next().is_digits()
        || at.is_mark(",")
            && at.follows(Role::Weekday)
            && date::read(at.next(), Roles::of(&[Role::Month]), &mut Vec::new()).is_some();
    is_new_line
        || at.is_mark(",.;:!?|()") && !is_inside
        || at.is_dash() && !at.touches()
        || at.is(Role::EndOfNegation)
}

/// Tries each kind of figure. A rule that is unsure of its tokens leaves them to the next.
fn read<'a>(
    at: Cursor<'a>,
    near: Roles,
    layer: Layer,
    figures: &mut Vec<Figure>,
) -> Option<Cursor<'a>> {
    let count = figures.len();
    if let Some(end) = date::read(at, near, figures) {
        return Some(end);
    }
    if layer == Layer::Measures
        && let Some((figure, end)) = measure::read(at)
    {
        figures.push(figure);
        return Some(end);
    }
    let may_be_date = figures.get(count).is_some_and(|date| !date.is_incidental);
    let rules = [clock::read, relative::read];
    for (rule, may_be) in
        rules.into_iter().zip([clock::may_be_at(at, near), relative::may_be_at(at, near)])
    {
        if may_be && let Some((figure, end)) = rule(at) {
            figures.push(figure);
            if at.distance_to(end) > 0 {
                return Some(end);
            }
        }
    }
    let (figure, end) = number::read(at)?;
    if let Some(mut figure) = figure {
        if let Value::Number(number) = &figure.value {
            figure.is_incidental |= may_be_date && number.unit == Unit::None;
        }
        figures.push(figure);
    }
    Some(end)
}

/// A currency that no number before it has taken. A code alone is incidental, unless the words
/// before it say that it is one.
fn read_currency<'a>(at: Cursor<'a>, figures: &mut Vec<Figure>) -> Option<Cursor<'a>> {
    let (codes, end) = currency::at(at)?;
    let is_code = at.is_word() && !at.is(Role::Currency) && !currency::is_announced(at, end);
    let doubt = (is_code && currency::may_be_word(at, end)).then_some(Doubt::Lookalike);
    figures.push(Figure::new(at.span_to(end), Value::Currency(codes), doubt).incidental(is_code));
    Some(end)
}

/// `24/7` counts nothing.
fn round_the_clock(at: Cursor<'_>) -> Option<Cursor<'_>> {
    at.small().filter(|&hours| hours == 24)?;
    let end = at.next().next().next();
    (at.text_to(end) == "24/7" && !end.continues_with("/")).then_some(end)
}

/// Ties the two ends of "8 to 10" or "8 or 9" together, so that a quote cannot show one alone.
/// `places` are the start and the end of each.
fn link([low, high]: [&mut Figure; 2], places: [Cursor; 4]) {
    let [_, after, next, _] = places;
    let is_one_line = || after.previous().widest_gap_to(next.next()) <= Gap::Wide;
    let has_joiner = || after.is(Role::To) || after.is(Role::Or);
    if after.distance_to(next) > LONGEST_JOINER || !is_one_line() && !has_joiner() {
        return;
    }
    match (&mut low.value, &mut high.value) {
        (Value::Number(first), Value::Number(second)) => {
            // An article is one end of "ein bis zwei", and not of "8 oder eine App".
            let ends_in_article = high.is_incidental && high.doubt.is_some();
            // "Option 2 - 8 pages".
            let is_heading =
                low.is_incidental && !first.is_in_words && low.doubt.is_none() && after.is_dash();
            if ends_in_article || is_heading || !joins_numbers(first, second, places) {
                return;
            }
            if first.unit == Unit::None {
                (first.unit, first.currency) = (second.unit, second.currency);
            } else if second.unit == Unit::None {
                (second.unit, second.currency) = (first.unit, first.currency);
            }
        }
        (Value::Measure(first), Value::Measure(second)) => {
            if first.dimension != second.dimension
                || !joins_numbers(&first.number, &second.number, places)
            {
                return;
            }
        }
        // The 2 of "2 to 3 hours" counts hours too, and so does the 2 of "an hour or two".
        (Value::Number(count), Value::Measure(other))
            if joins_numbers(count, &other.count, places) =>
        {
            low.value = in_unit_of(other, count);
            low.doubt = low.doubt.or(high.doubt);
        }
        (Value::Measure(other), Value::Number(count))
            if !high.is_incidental && joins_numbers(&other.count, count, places) =>
        {
            high.value = in_unit_of(other, count);
            high.doubt = high.doubt.or(low.doubt);
        }
        (Value::Day(_), Value::Day(_)) | (Value::Time(_), Value::Time(_)) => {
            let is_filler = |at: Cursor| {
                at.is_mark(",")
                    || [Role::BeforeDay, Role::At, Role::Hedge, Role::Weekday]
                        .iter()
                        .any(|&role| at.is(role))
            };
            let Some(from) = after.after(Role::Or) else { return };
            if !from.rest_of_line().take(from.distance_to(next)).all(is_filler) {
                return;
            }
        }
        _ => return,
    }
    (low.is_incidental, high.is_incidental) = (false, false);
    low.reach.end = high.span.end;
    high.reach.start = low.span.start;
}

fn in_unit_of(other: &Measure, count: &Number) -> Value {
    let mut number = count.clone();
    number.change(|n| n.product(other.size?));
    Value::Measure(Box::new(Measure { number, count: count.clone(), ..*other }))
}

fn joins_numbers(low: &Number, high: &Number, [start, after, next, end]: [Cursor; 4]) -> bool {
    let rises = || {
        let firsts = low.readings.first().zip(high.readings.first());
        firsts.and_then(|(low, high)| low.compare(*high)) != Some(Ordering::Greater)
    };
    // The second number's own sign or currency, or a word such as "maybe", may stand before it.
    let reaches = |mut at: Cursor| {
        for _ in 0..3 {
            at = at
                .after(Role::Hedge)
                .map(|end| end.skip("."))
                .or_else(|| currency::at(at).map(|(_, end)| end))
                .or_else(|| (at.is_dash() && at.next().touches()).then(|| at.next()))
                .filter(|end| at.distance_to(*end) <= at.distance_to(next))
                .unwrap_or(at);
        }
        at.distance_to(next) == 0
    };
    let word = after.skip("-");
    let between = || {
        start.follows(Role::Between)
            || currency::before(start).is_some_and(|(_, at)| at.follows(Role::Between))
    };
    let and = word.after(Role::And).filter(|_| between());
    // "3 à 12,50 €" is a count and a price.
    let is_price = || word.is(Role::Each) && !low.is_amount() && high.last_digits == 2;
    // "order 42 to 9 Dock Road" is no range. "from 10 to 8" is a change, whose ends belong together.
    let is_range = || {
        !is_price() && (rises() || start.follows(Role::Function) || start.follows(Role::Linking))
    };
    if let Some(at) =
        word.after(Role::To).filter(|_| is_range()).or_else(|| word.after(Role::Or)).or(and)
    {
        return reaches(at);
    }
    if after.is_dash() || after.is_mark("/~") {
        let is_tight = after.touches() && after.next().touches();
        // A dash in a cell of its own stands for an empty one.
        let is_near = |at: Cursor| !at.touches() && at.gap() != Gap::Wide;
        let is_spaced = after.is_dash() && is_near(after) && is_near(after.next()) && rises();
        return (is_tight || is_spaced) && reaches(after.next());
    }
    let (low_value, high_value) = (low.integer(), high.integer());
    // "2 million 500 thousand", "3 hundred and 21".
    if after.previous().is(Role::Scale) && !low.is_in_words {
        let rest = after.after(Role::And).unwrap_or(after);
        let scale = after
            .previous()
            .value(Role::Scale)
            .and_then(|(power, _)| 10_i128.checked_pow(power.try_into().ok()?));
        return rest.distance_to(next) == 0
            && high_value.zip(scale).is_some_and(|(rest, scale)| rest < scale);
    }
    // "acht, neun Seiten", and "nineteen ninety-nine", which is one number to its speaker.
    let is_next =
        low_value.zip(high_value).is_some_and(|(low, high)| high.checked_sub(low) == Some(1));
    let is_run_on = after.distance_to(next) == 0 && low.is_in_words && !start.is(Role::Article);
    let is_afterthought =
        after.is_word() && after.next().after(Role::Or).is_some_and(reaches) && !end.is_noun();
    is_afterthought
        || high.is_in_words && (is_run_on || is_next && after.skip(",").distance_to(next) == 0)
}
