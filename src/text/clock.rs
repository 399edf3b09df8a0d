//! A time of day: `19:30`, "7:30 pm", `14h30`, "half past 7 in the evening", "halb acht".

use time::Time;

use super::cardinal::{self, WordKind};
use super::chars::is_latin;
use super::cursor::Cursor;
use super::figure::{Doubt, Figure, Value};
use super::language::{Role, Roles};
use super::lexer::Gap;
use super::lexicon::Sense;
use super::zone;

const HALF_DAY: i32 = 12 * 60;

/// How far around `10:30` we look for a word that may put it in the evening.
const NEARBY: usize = 8;

/// The words that a time may begin with.
pub(super) const FIRST_ROLES: Roles =
    cardinal::FIRST_ROLES.union(Roles::of(&[Role::BeforeHour, Role::NamedHour]));

/// What a clock shows, before the half of the day is known.
struct ClockTime<'a> {
    hour: u8,
    /// Minutes to add. "quarter to" gives -15, and "half eight" has two readings.
    offsets: Vec<i32>,
    seconds: u8,
    /// It can be nothing but a time.
    is_marked: bool,
    /// It is written as on a 24-hour clock.
    is_digital: bool,
    end: Cursor<'a>,
}

/// A time has a colon, or a word `near` it that tells it from a number.
pub(super) fn may_be_at(start: Cursor, near: Roles) -> bool {
    use Role::{At, BeforeHour, Meridiem, MinutesFirst, NamedHour, OClock, Period};
    const TELLING: Roles =
        Roles::of(&[At, BeforeHour, Meridiem, MinutesFirst, NamedHour, OClock, Period]);
    near.has_any(TELLING) || start.next().is_mark(":")
}

/// Whether the tokens at `start` can be nothing but a time.
pub(super) fn is_at(start: Cursor) -> bool {
    read(start).is_some_and(|(_, end)| start.distance_to(end) > 0)
}

/// Reads the time at `start`. If its tokens may be a number too, the cursor does not move.
pub(super) fn read(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    let count = count(start);
    let mut clock = before_hour(start)
        .or_else(|| minutes_first(start, count?))
        .or_else(|| hour_first(start, count))?;
    let period_after = |at: Cursor<'_>| {
        let word = if at.near()?.is_mark("'’") { at.next() } else { at };
        word.value(Role::Period).map(|(first, end)| (first, at.distance_to(end)))
    };
    let meridiem = meridiem(clock.end).filter(|_| period_after(clock.end).is_none());
    clock.end = meridiem.map_or(clock.end, |(_, end)| end);
    let suffix = period_after(clock.end);
    // "2 in the afternoon" is a time. "2 night" may be the start of "2 night stay".
    clock.is_marked |= meridiem.is_some() || suffix.is_some_and(|(_, length)| length > 1);
    let (lead, has_at) = start.behind(Role::At).map_or((start, false), |(_, at)| (at, true));
    let prefix = lead
        .behind(Role::Period)
        .filter(|_| !lead.follows(Role::Idiom))
        .map(|(sense, _)| sense.value);
    let end = (0..suffix.map_or(0, |(_, length)| length)).fold(clock.end, |at, _| at.next());
    let period = suffix.map(|(first, _)| first).or(prefix);
    let has_hint = has_at || period.is_some() || clock.is_digital && clock.hour > 12;
    let (zone, zone_end) = zone::of_time(start, end);
    let has_zone = end.distance_to(zone_end) > 0;
    let is_number = end.is_noun() && !has_zone || end.continues_with(".,/") || end.is_mark("%€$£");
    if !clock.is_marked && (!has_hint || is_number) {
        return None;
    }

    let hour = i32::from(clock.hour);
    let mut minutes = Vec::new();
    for offset in &clock.offsets {
        let on_dial = (hour * 60 + offset).rem_euclid(HALF_DAY);
        match (meridiem, period.map(|first| i32::from(first) * 60)) {
            (Some((half, _)), _) if hour <= 12 => {
                minutes.push((hour % 12 + i32::from(half)) * 60 + offset)
            }
            (Some((0, _)), _) => {
                return Some((Figure::new(start.span_to(end), Value::Time(Vec::new()), None), end));
            }
            _ if hour > 12 || hour == 0 => minutes.push(hour * 60 + offset),
            // "12 in the morning" is said of noon and of midnight.
            (_, Some(first)) if first != 60 || on_dial >= 60 => {
                minutes.push(first + (on_dial - first).rem_euclid(HALF_DAY))
            }
            (_, None) if clock.is_digital && !may_be_after_noon(start, end) => {
                minutes.push(hour * 60 + offset)
            }
            _ => minutes.extend([on_dial, on_dial + HALF_DAY]),
        }
    }
    let time = |minutes: i32| {
        let minutes = minutes.rem_euclid(2 * HALF_DAY);
        Time::from_hms(
            (minutes / 60).try_into().ok()?,
            (minutes % 60).try_into().ok()?,
            clock.seconds,
        )
        .ok()
    };
    let readings: Vec<_> = minutes.into_iter().filter_map(time).collect();
    let doubt = match (clock.offsets.len(), readings.len()) {
        (2.., _) => Some(Doubt::Neighbour),
        (_, 2..) => Some(Doubt::HalfOfDay),
        _ if !zone.is_own(start.setting().offset) => Some(Doubt::Zone),
        _ => None,
    };
    let end = zone_end;
    let figure = Figure::new(start.span_to(end), Value::Time(readings), doubt)
        .incidental(!clock.is_marked && period.is_none());
    let figure = Figure { zone, ..figure };
    // "tonight" is a day too.
    let resume = if clock.end.is(Role::DayOffset) { clock.end } else { end };
    Some((figure, if clock.is_marked { resume } else { start }))
}

/// Whether something near `10:30` may put it in the second half of the day.
fn may_be_after_noon(start: Cursor, end: Cursor) -> bool {
    let is_late = |at: Cursor| {
        let half = at.value(Role::Meridiem).or_else(|| at.value(Role::Period));
        half.is_some_and(|(first, _)| first > 10)
    };
    // `下午 07:30`, `07:30p`, and "PM" on the next line.
    let is_other_script = |at: Cursor| at.is_word() && !is_latin(at.text());
    let is_beside = start.gap() <= Gap::Space && is_other_script(start.previous())
        || end.gap() <= Gap::Space && (is_other_script(end) || end.is(Role::ShortMeridiem))
        || end.is(Role::Meridiem) && is_late(end);
    let mut nearby = end.rest_of_line().take(NEARBY).chain(start.line_before().take(NEARBY));
    is_beside || !start.text().starts_with('0') && nearby.any(is_late)
}

fn meridiem(at: Cursor<'_>) -> Option<(i16, Cursor<'_>)> {
    let (half, end) = at.near()?.value(Role::Meridiem)?;
    // The word may also lead a day: "8 am Montag" and "8 am 15.01." hold no time.
    let leads_day = |(sense, _): (&Sense, Cursor)| {
        at.is_own(sense)
            || end.only_in(Some(sense.language)).is(Role::Weekday) && end.text().len() > 2
            || end.is_digits() && end.next().is_mark(".")
    };
    let is_before_day =
        !at.touches() && !at.is_capitalised() && at.senses(Role::BeforeDay).any(leads_day);
    let is_abbreviated = at.distance_to(end) > 1;
    let is_spaced = is_abbreviated && !at.next().is_mark(".");
    (!is_before_day && !is_spaced).then(|| (half, if is_abbreviated { end.skip(".") } else { end }))
}

/// A count of hours or minutes, and its end.
type Count<'a> = (u8, Cursor<'a>);

/// In digits or words.
fn count(at: Cursor<'_>) -> Option<Count<'_>> {
    let in_words = || {
        cardinal::small(at).filter(|(_, spoken)| {
            matches!(spoken.kind, WordKind::Cardinal | WordKind::Article) && !spoken.is_lookalike
        })
    };
    // In "siete y media", the half is no part of the count.
    let before_minutes = || {
        let (count, end) = at.value(Role::Cardinal).or_else(|| at.value(Role::Article))?;
        end.is(Role::AfterHour).then_some((count.try_into().ok()?, end))
    };
    at.small()
        .map(|count| (count, at.next()))
        .or_else(before_minutes)
        .or_else(|| in_words().map(|(count, spoken)| (count, spoken.end)))
}

/// The hour after "quarter past" or "ten to".
fn plain_hour(at: Cursor<'_>, offsets: Vec<i32>, is_marked: bool) -> Option<ClockTime<'_>> {
    let named =
        at.near()?.value(Role::NamedHour).map(|(hour, end)| (if hour == 0 { 24 } else { 12 }, end));
    let (hour, end) = named
        .or_else(|| count(at).filter(|&(hour, end)| hour <= 12 && !end.continues_with(":.,")))?;
    let o_clock = end.near().and_then(|end| end.after(Role::OClock));
    let is_marked = is_marked || named.is_some() || o_clock.is_some();
    Some(ClockTime {
        hour,
        offsets,
        seconds: 0,
        is_marked,
        is_digital: named.is_some(),
        end: o_clock.unwrap_or(end),
    })
}

/// "quarter past 7", "halb acht". "half eight" is 8:30 in English and 7:30 in Dutch.
fn before_hour(start: Cursor<'_>) -> Option<ClockTime<'_>> {
    let (best, at) = start.word(Role::BeforeHour)?;
    let hour_fits = |language| {
        at.is_digits()
            || at.only_in(Some(language)).is(Role::Cardinal)
            || at.only_in(Some(language)).is(Role::Article)
    };
    let rivals = start.senses(Role::BeforeHour).filter(|(sense, end)| {
        at.distance_to(*end) == 0 && end.distance_to(at) == 0 && hour_fits(sense.language)
    });
    let mut offsets: Vec<_> = rivals.map(|(sense, _)| i32::from(sense.value)).collect();
    if offsets.is_empty() || start.is_own(best) {
        offsets = vec![best.value.into()];
    }
    // "half 8" may be part of "half 8 pages".
    let is_phrase = start.distance_to(at) > 1 || at.is_word();
    plain_hour(at, offsets, is_phrase).filter(|clock| !at.is(Role::Article) || !clock.end.is_noun())
}

/// "ten past 7", "fünf vor halb acht".
fn minutes_first<'a>(start: Cursor<'a>, (minutes, after): Count<'a>) -> Option<ClockTime<'a>> {
    let unit = after.near()?.after(Role::Minutes);
    let joiner = unit.unwrap_or(after).near()?;
    let (direction, at) = joiner
        .value(Role::MinutesFirst)
        .filter(|_| minutes < 60 && (unit.is_some() || minutes % 5 == 0))?;
    let offset = i32::from(minutes) * i32::from(direction);
    if let Some(mut clock) = before_hour(at) {
        clock.offsets.iter_mut().for_each(|half| *half += offset);
        return Some(clock);
    }
    let mut clock =
        plain_hour(at, vec![offset], !joiner.is(Role::To) && start.is_word() && at.is_word())?;
    // "5 to 7 pm" is more likely a span of two hours.
    if joiner.is(Role::To) && unit.is_none() && minutes <= 12 {
        if start.is_digits() {
            return None;
        } else if minutes < clock.hour {
            clock.offsets.push(0);
        }
    }
    Some(clock)
}

/// `19:30`, `14h30`, "8 Uhr 30", "siete y media", "seven thirty", "noon".
fn hour_first<'a>(start: Cursor<'a>, first: Option<Count<'a>>) -> Option<ClockTime<'a>> {
    let named =
        start.value(Role::NamedHour).and_then(|(hour, end)| Some((u8::try_from(hour).ok()?, end)));
    let (hour, mut end) = named.or(first).filter(|&(hour, _)| hour <= 24)?;
    if start.touches()
        && start.previous().is_mark(".,:")
        && start.previous().previous().is_digits()
        && start.previous().touches()
    {
        return None;
    }
    let sixty = |at: Cursor| at.pair().filter(|&count| count < 60);
    let (mut minutes, mut seconds, mut is_marked) = (None, 0, named.is_some());
    if start.is_digits() && end.continues_with(":.") {
        is_marked = end.is_mark(":");
        minutes = Some(i32::from(sixty(end.next())?));
        end = end.next().next();
        if end.continues_with(":") {
            seconds = sixty(end.next())?;
            end = end.next().next();
            // A fraction of a second.
            end = if end.continues_with(".") { end.next().next() } else { end };
        }
    }
    let mut has_o_clock = false;
    if let Some((may_be_length, after)) = end.near().and_then(|end| end.value(Role::OClock)) {
        let bare = |&(count, end): &(u8, Cursor)| {
            count < 60 && (after.touches() || !end.is_noun() && !end.continues_with(".,:/"))
        };
        let more = after.near().and_then(count).filter(bare).filter(|_| {
            minutes.is_none() && !after.is(Role::Article) && after.small() == after.pair()
        });
        // `8h` may be eight hours, and `1h30min` is ninety minutes.
        let is_length =
            more.is_some_and(|(_, end)| end.is(Role::Minutes)) && !start.follows(Role::At);
        is_marked |= may_be_length == 0
            || start.follows(Role::At)
            || more.is_some() && !is_length
            || hour > 12 && end.touches();
        minutes = minutes.or(more.map(|(count, _)| count.into()));
        (end, has_o_clock) = (more.map_or(after, |(_, end)| end), true);
    }
    if minutes.is_none()
        && let Some((offset, after)) =
            end.skip("-").near().and_then(|end| minutes_after(start, end))
    {
        (minutes, end) = (Some(offset), after);
    }
    let has_digital_form = start.is_digits() && (is_marked || minutes.is_some() && has_o_clock);
    let is_24_hour = start.setting().locale.is_some()
        && !start.setting().conventions.twelve_hour
        && !start.habits().twelve_hour;
    let is_padded = start.pair().is_some() && minutes.is_some();
    // "8 Uhr" is on a 24-hour clock even without a locale. "8 o'clock" is not.
    let has_24_hour_word = has_o_clock
        && start.language().is_none()
        && !start
            .next()
            .senses(Role::OClock)
            .any(|(sense, _)| sense.language.language().twelve_hour);
    let is_digital =
        named.is_some() || has_digital_form && (is_padded || is_24_hour || has_24_hour_word);
    (hour < 24 || minutes.unwrap_or(0) == 0).then(|| ClockTime {
        hour,
        offsets: vec![minutes.unwrap_or(0)],
        seconds,
        is_marked,
        is_digital,
        end,
    })
}

/// "y media", "menos diez", and the "thirty" of "seven thirty".
fn minutes_after<'a>(hour: Cursor, at: Cursor<'a>) -> Option<(i32, Cursor<'a>)> {
    if let Some((offset, end)) = at.value(Role::AfterHour) {
        return Some((offset.into(), end));
    }
    let is_oh = hour.is_word() && at.only_in(None).is(Role::Oh);
    let joiner = at
        .value(Role::HourFirst)
        .filter(|_| hour.follows(Role::At) || hour.is(Role::NamedHour) || at.follows(Role::OClock));
    let (direction, from) = joiner.unwrap_or((1, if is_oh { at.next().skip("-") } else { at }));
    let (minutes, end) = count(from).filter(|&(minutes, _)| minutes < 60)?;
    let is_run_on =
        hour.is_word() == from.is_word() && (minutes >= 10 || is_oh || from.pair().is_some());
    (joiner.is_some() || is_run_on && !end.continues_with(":.,")).then(|| {
        (i32::from(minutes) * i32::from(direction), end.after(Role::Minutes).unwrap_or(end))
    })
}
