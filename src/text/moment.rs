//! A day and a time that stand together: "5 March at 3pm EST", `2027-03-05T15:00:00Z`.

use time::Time;

use super::cursor::Cursor;
use super::figure::{Doubt, Figure, Moment, Value};
use super::language::Role;
use super::lexer::Gap;
use super::zone::{self, Zone};

/// The most tokens between a day and its time: "3pm*, on the* 5th".
const LONGEST_JOINER: usize = 4;

/// A day, a time, or the times of "3pm to 4pm".
type Item<'f> = &'f [&'f Figure];

/// The plain figures of the tokens from `start`, with moments in place of their parts.
pub(super) fn join(start: Cursor, mut figures: Vec<Figure>) -> Vec<Figure> {
    let mut moments = pair(start, &figures);
    moments.sort_by_key(|moment| moment.span.start);
    figures.retain(|figure| {
        let next = moments.partition_point(|moment| moment.span.end <= figure.span.start);
        moments.get(next).is_none_or(|moment| figure.span.end <= moment.span.start)
    });
    figures.append(&mut moments);
    figures
}

fn pair(start: Cursor, figures: &[Figure]) -> Vec<Figure> {
    let mut all: Vec<_> = figures.iter().filter(|it| is_day(it) || is_time(it)).collect();
    all.sort_by_key(|figure| figure.span.start);
    let joined = |a: &Figure, b: &Figure, is_filler: fn(Cursor) -> bool| {
        let (from, to) = (start.at_byte(a.span.end), start.at_byte(b.span.start));
        from.distance_to(to) <= LONGEST_JOINER
            && from.previous().widest_gap_to(to.next()) <= Gap::Space
            && from.up_to(to).all(is_filler)
    };
    // The weekday of "Friday, 5 March" is no day of its own.
    let is_weekday = |at: usize, day: &Figure| {
        is_day(day)
            && start.at_byte(day.span.start).is(Role::Weekday)
            && all
                .get(at + 1)
                .is_some_and(|next| is_day(next) && joined(day, next, joins_day_and_time))
    };
    let kept: Vec<_> =
        (0..).zip(&all).filter(|(at, it)| !is_weekday(*at, it)).map(|(_, it)| *it).collect();
    let items: Vec<Item> =
        kept.chunk_by(|a, b| is_time(a) && is_time(b) && joined(a, b, joins_times)).collect();
    let chains = items.chunk_by(|a, b| {
        a.last()
            .zip(b.first())
            .is_some_and(|(a, b)| is_day(a) != is_day(b) && joined(a, b, joins_day_and_time))
    });
    let mut moments = Vec::new();
    for chain in chains {
        // In "9am, 5 March, 3pm" the day may belong to either time.
        let is_open = chain.len() % 2 == 1;
        for pair in chain.windows(2).step_by(if is_open { 1 } else { 2 }) {
            let (days, times): (Vec<&Figure>, Vec<_>) =
                pair.concat().into_iter().partition(|it| is_day(it));
            let each = days
                .iter()
                .flat_map(|day| times.iter().filter_map(|time| moment(start, day, time, &times)));
            moments.extend(each.map(|it| Figure {
                doubt: it.doubt.or(is_open.then_some(Doubt::Neighbour)),
                ..it
            }));
        }
    }
    moments
}

fn is_day(figure: &Figure) -> bool {
    matches!(figure.value, Value::Day(_))
}

fn is_time(figure: &Figure) -> bool {
    matches!(figure.value, Value::Time(..))
}

fn joins_day_and_time(at: Cursor) -> bool {
    let roles = [
        Role::At,
        Role::BeforeDay,
        Role::InDate,
        Role::Period,
        Role::Hedge,
        Role::Between,
        Role::Weekday,
    ];
    at.is_mark(",@(·")
        || at.is_dash()
        || at.text() == "T"
        || roles.iter().any(|&role| at.is(role))
        || at.is(Role::To) && at.next().is(Role::At)
}

fn joins_times(at: Cursor) -> bool {
    at.is_dash() || [Role::To, Role::Or, Role::And, Role::At].iter().any(|&role| at.is(role))
}

/// `run` is the times that share the day with this one.
fn moment(start: Cursor, day: &Figure, time: &Figure, run: &[&Figure]) -> Option<Figure> {
    let (Value::Day(days), Value::Time(times)) = (&day.value, &time.value) else { return None };
    let after_day = zone::after(start.at_byte(day.span.end)).map(|(zone, _)| zone);
    let zone = match time.zone {
        // "3pm to 4pm EST", "3pm on 5 March EST".
        Zone::Nearby(offset)
            if run
                .last()
                .map(|last| last.zone)
                .into_iter()
                .chain(after_day)
                .any(|it| it == Zone::Named(offset)) =>
        {
            Zone::Named(offset)
        }
        Zone::Unnamed => after_day.unwrap_or(Zone::Unnamed),
        zone => zone,
    };
    let own = start.setting().offset;
    let offset = match zone {
        Zone::Named(offset) => Some(offset),
        _ => own.filter(|_| zone.is_own(own)),
    };

    // Midnight, "tonight at 1" and the end of "10pm to 2am" may fall on the next day.
    let is_late = |at: Cursor| at.value(Role::Period).is_some_and(|(first, _)| first >= 13);
    let words =
        |figure: &Figure| start.at_byte(figure.span.start).up_to(start.at_byte(figure.span.end));
    let first = run
        .first()
        .and_then(|first| if let Value::Time(all) = &first.value { all.first() } else { None });
    let may_be_next_day = times.first().is_some_and(|&own| {
        own == Time::MIDNIGHT
            && words(time).next().and_then(Cursor::small).is_none_or(|hour| hour == 24)
            || own.hour() < 6
                && words(day).chain(words(time)).chain([start.at_byte(day.span.end)]).any(is_late)
            || Some(&own) < first
    });
    let doubts = [day.doubt, time.doubt.filter(|&doubt| doubt != Doubt::Zone)];
    let doubt = doubts.into_iter().flatten().max_by_key(|&doubt| doubt == Doubt::Negated);

    let both = |a: &std::ops::Range<usize>, b: &std::ops::Range<usize>| {
        a.start.min(b.start)..a.end.max(b.end)
    };
    let value =
        Moment { days: days.clone(), times: times.clone(), offset, is_local: zone.is_own(own) };
    let doubt = doubt.or(may_be_next_day.then_some(Doubt::NextDay));
    // The later times of a range lie apart from their day, and must not cover the first.
    let nearest = if day.span.start < time.span.start { run.first() } else { run.last() };
    let is_nearest = nearest.is_some_and(|it| it.span == time.span);
    let span = if is_nearest { both(&day.span, &time.span) } else { time.span.clone() };
    let is_linked = day.is_linked() || time.is_linked();
    let reach = if is_linked { both(&day.reach, &time.reach) } else { span.clone() };
    Some(Figure { reach, ..Figure::new(span, Value::Moment(Box::new(value)), doubt) })
}
