//! A place among the tokens. Each grammar rule takes a cursor and returns its value with the
//! cursor after it, so a rule that fails has changed nothing.

use std::ops::Range;

use super::chars::is_dash;
use super::language::{Language, Role, Roles, Tag};
use super::lexer::{self, Digits, Gap, Kind, Token};
use super::lexicon::{Sense, Word};
use super::locale::{Conventions, Locale};

/// The most tokens that a phrase has, with the marks that join its words.
const LONGEST_PHRASE: usize = 7;

/// What may join the words of a phrase, in place of a space.
const PHRASE_MARKS: &str = "-'’\"./";

/// What is known about a source, apart from its text.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    pub locale: Option<Locale>,
    pub conventions: Conventions,
    pub today: Option<time::Date>,
    /// Of its writer's clock, in minutes east of UTC.
    pub offset: Option<i16>,
}

impl Setting {
    /// Gives `then` a cursor at the first token of `window`.
    pub fn with_cursor<R>(
        self,
        source: &str,
        window: Range<usize>,
        then: impl FnOnce(Cursor) -> R,
    ) -> R {
        let language = self.locale.map(|locale| Tag::of(locale.language()));
        lexer::with_tokens(source, window, |list| {
            let tokens = Tokens { source, list, setting: self, language };
            then(Cursor { tokens: &tokens, at: 0, only: None })
        })
    }
}

struct Tokens<'a> {
    source: &'a str,
    list: &'a [Token],
    setting: Setting,
    /// The locale's language.
    language: Option<Tag>,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    tokens: &'a Tokens<'a>,
    /// The token's number. Before the first token it wraps around, so that nothing is there.
    at: usize,
    /// The only language whose words count, while one phrase is read.
    only: Option<Tag>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn setting(self) -> &'a Setting {
        &self.tokens.setting
    }

    /// The language of the source's locale.
    #[inline]
    pub fn language(self) -> Option<Tag> {
        self.tokens.language
    }

    /// The switches of the source's language. With no locale, none is set.
    pub fn habits(self) -> &'static Language {
        self.language().map_or(&Language::PLAIN, Tag::language)
    }

    #[inline]
    pub fn only_in(self, language: Option<Tag>) -> Self {
        Self { only: language, ..self }
    }

    #[inline]
    pub fn next(self) -> Self {
        Self { at: self.at.wrapping_add(1), ..self }
    }

    #[inline]
    pub fn previous(self) -> Self {
        Self { at: self.at.wrapping_sub(1), ..self }
    }

    pub fn tokens_left(self) -> usize {
        self.tokens.list.len().saturating_sub(self.at)
    }

    /// How many tokens on `later` is.
    #[inline]
    pub fn distance_to(self, later: Self) -> usize {
        later.at.saturating_sub(self.at)
    }

    /// The first token that begins at this offset or later.
    pub fn at_byte(self, offset: usize) -> Self {
        Self { at: self.tokens.list.partition_point(|token| token.span.start < offset), ..self }
    }

    /// This token and all those after it.
    pub fn rest_of_text(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |at| Some(at.next())).take(self.tokens_left())
    }

    /// This token and those after it that are before `end`.
    pub fn up_to(self, end: Self) -> impl Iterator<Item = Self> {
        self.rest_of_text().take(self.distance_to(end))
    }

    /// This token and those after it in its line.
    #[inline]
    pub fn rest_of_line(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |at| Some(at.next()))
            .take_while(|at| at.gap() != Gap::Break)
    }

    /// The tokens before this one in its line, from the nearest.
    #[inline]
    pub fn line_before(self) -> impl Iterator<Item = Self> {
        let earlier = |at: &Self| (at.gap() != Gap::Break).then(|| at.previous());
        std::iter::successors(earlier(&self), earlier)
    }

    #[inline]
    pub fn kind(self) -> Option<Kind> {
        self.token().map(|token| token.kind)
    }

    /// The gap before this token. The text begins and ends with a break.
    #[inline]
    pub fn gap(self) -> Gap {
        self.token().map_or(Gap::Break, |token| token.gap)
    }

    /// The widest gap between this token and the last one before `end`.
    pub fn widest_gap_to(self, end: Self) -> Gap {
        let inside = self.tokens.list.get(self.next().at..end.at).unwrap_or_default();
        inside.iter().map(|token| token.gap).max().unwrap_or(Gap::None)
    }

    /// This token follows the one before it with no space.
    #[inline]
    pub fn touches(self) -> bool {
        self.gap() <= Gap::None
    }

    /// This place, if its gap is no wider than `widest`.
    #[inline]
    pub fn within(self, widest: Gap) -> Option<Self> {
        (self.gap() <= widest).then_some(self)
    }

    #[inline]
    pub fn touching(self) -> Option<Self> {
        self.within(Gap::None)
    }

    /// This place, if at most one space is before it.
    #[inline]
    pub fn near(self) -> Option<Self> {
        self.within(Gap::Space)
    }

    /// The bytes from this token up to `end`.
    #[inline]
    pub fn span_to(self, end: Self) -> Range<usize> {
        let start = self.token().map_or(0, |token| token.span.start);
        start..end.previous().token().map_or(start, |token| token.span.end).max(start)
    }

    pub fn text_to(self, end: Self) -> &'a str {
        self.token().and_then(|_| self.tokens.source.get(self.span_to(end))).unwrap_or_default()
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.token()
            .and_then(|token| self.tokens.source.get(token.span.clone()))
            .unwrap_or_default()
    }

    #[inline]
    pub fn is_capitalised(self) -> bool {
        self.text().starts_with(char::is_uppercase)
    }

    #[inline]
    pub fn digits(self) -> Option<Digits> {
        if let Kind::Digits(digits) = self.kind()? { Some(digits) } else { None }
    }

    #[inline]
    pub fn is_digits(self) -> bool {
        self.digits().is_some()
    }

    /// The value of one or two digits.
    #[inline]
    pub fn small(self) -> Option<u8> {
        self.digits().filter(|digits| digits.count <= 2)?.value.try_into().ok()
    }

    /// The value of exactly two digits.
    #[inline]
    pub fn pair(self) -> Option<u8> {
        self.digits().filter(|digits| digits.count == 2)?.value.try_into().ok()
    }

    #[inline]
    pub fn mark(self) -> Option<char> {
        if let Kind::Mark(mark) = self.kind()? { Some(mark) } else { None }
    }

    /// Inlined, it becomes one comparison for each of `marks`.
    #[inline(always)]
    pub fn is_mark(self, marks: &str) -> bool {
        match self.mark() {
            Some(mark @ ..'\u{80}') => {
                marks.bytes().fold(false, |is, own| is | (own == mark as u8))
            }
            Some(mark) => !marks.is_ascii() && marks.contains(mark),
            None => false,
        }
    }

    #[inline]
    pub fn is_dash(self) -> bool {
        self.mark().is_some_and(is_dash)
    }

    /// The place after one of `marks`, which must touch the token before it.
    #[inline(always)]
    pub fn past(self, marks: &str) -> Option<Self> {
        (self.touches() && self.is_mark(marks)).then(|| self.next())
    }

    /// Goes past one of `marks`, if it is there.
    #[inline(always)]
    pub fn skip(self, marks: &str) -> Self {
        self.past(marks).unwrap_or(self)
    }

    /// One of `marks` stands here with digits after it, and no space on either side.
    #[inline(always)]
    pub fn continues_with(self, marks: &str) -> bool {
        self.past(marks).is_some() && self.next().touches() && self.next().is_digits()
    }

    #[inline]
    pub fn is_word(self) -> bool {
        matches!(self.kind(), Some(Kind::Word(_)))
    }

    /// A word follows that a number before it may count: "pages", and not "please".
    #[inline]
    pub fn is_noun(self) -> bool {
        self.is_word() && self.gap() <= Gap::Space && !self.is(Role::Function)
    }

    #[inline]
    pub fn known_word(self) -> Option<&'static Word> {
        if let Kind::Word(word) = self.kind()? { word } else { None }
    }

    /// The roles that this word may have, alone or as the start of a phrase.
    #[inline]
    pub fn roles(self) -> Roles {
        self.known_word().map(|word| word.roles).unwrap_or_default()
    }

    /// If not, no currency begins here.
    #[inline]
    pub fn may_be_currency(self) -> bool {
        self.token().is_some_and(|token| token.may_be_currency)
    }

    /// Each sense with this role that fits here, lookalikes too.
    #[inline]
    pub fn senses(self, role: Role) -> impl Iterator<Item = (&'static Sense, Self)> {
        let word = self.known_word().filter(|word| word.may_be(role));
        let senses = word.map_or(&[][..], |word| &word.senses).iter();
        senses
            .filter(move |sense| {
                sense.role == role && self.only.is_none_or(|only| only == sense.language)
            })
            .filter_map(move |sense| Some((sense, self.phrase(sense)?)))
    }

    /// A lookalike is trusted in a source of its language, or among other words of it.
    #[inline]
    pub fn trusts(self, sense: &Sense) -> bool {
        !sense.is_lookalike || self.only.is_some() || self.is_own(sense)
    }

    #[inline]
    pub fn is_own(self, sense: &Sense) -> bool {
        self.language() == Some(sense.language)
    }

    /// The longest word or phrase with this role. Of equal ones, the source's language wins.
    #[inline(always)]
    pub fn word(self, role: Role) -> Option<(&'static Sense, Self)> {
        self.known_word().filter(|word| word.may_be(role))?;
        self.best_sense(role)
    }

    fn best_sense(self, role: Role) -> Option<(&'static Sense, Self)> {
        let rank = |(sense, end): (&Sense, Self)| (end.at, self.is_own(sense));
        let mut best = None;
        for found in self.senses(role).filter(|(sense, _)| self.trusts(sense)) {
            if best.is_none_or(|best| rank(found) > rank(best)) {
                best = Some(found);
            }
        }
        best
    }

    #[inline(always)]
    pub fn value(self, role: Role) -> Option<(i16, Self)> {
        self.word(role).map(|(sense, end)| (sense.value, end))
    }

    /// The place after a word with this role.
    #[inline(always)]
    pub fn after(self, role: Role) -> Option<Self> {
        self.word(role).map(|(_, end)| end)
    }

    #[inline(always)]
    pub fn is(self, role: Role) -> bool {
        self.word(role).is_some()
    }

    /// The longest word or phrase with this role that ends here, in the same line, and its start.
    #[inline(always)]
    pub fn behind(self, role: Role) -> Option<(&'static Sense, Self)> {
        self.within(Gap::Wide)?.previous().known_word().filter(|word| word.may_end(role))?;
        self.phrase_behind(role)
    }

    fn phrase_behind(self, role: Role) -> Option<(&'static Sense, Self)> {
        let starts = self.line_before().take(LONGEST_PHRASE);
        let ending_here = |start: Self| {
            let mut senses = start.senses(role);
            let found = senses.find(|(sense, end)| end.at == self.at && start.trusts(sense))?;
            Some((found.0, start))
        };
        starts.filter_map(ending_here).last()
    }

    #[inline(always)]
    pub fn follows(self, role: Role) -> bool {
        self.behind(role).is_some()
    }

    #[inline]
    fn phrase(self, sense: &Sense) -> Option<Self> {
        sense.rest.iter().try_fold(self.next(), |at, &id| {
            let at = at.skip(PHRASE_MARKS);
            (at.known_word()?.id == id).then(|| at.next())
        })
    }

    #[inline]
    fn token(self) -> Option<&'a Token> {
        self.tokens.list.get(self.at)
    }
}
