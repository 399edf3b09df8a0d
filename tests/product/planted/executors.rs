//! An executor over a store in memory, with one bug at a time.

use std::cell::RefCell;
use std::error::Error;
use std::time::{Duration, SystemTime};

use anteroom::action::{Begin, Decision, PendingReview, Permit, Receipt, Route, Step};
use anteroom::evidence::Evidence;
use anteroom::testing::{Call, ExecutorKit, ExecutorSummary, Failure};
use anteroom::{Action, Checked, Contract, Fault, Findings, Request, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

type Answer<T> = Result<T, Box<dyn Error>>;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Pay {
    cents: u32,
}

impl Contract for Pay {
    const NAME: &str = "pay";
    const VERSION: u32 = 1;
    type Context = ();
}

#[derive(Clone, Default, Serialize)]
struct Account {
    is_frozen: bool,
    revision: u32,
    is_watched: bool,
}

impl Action for Pay {
    type Facts = Account;
    type Principal = str;

    fn verify(&self, (): &(), account: &Account, findings: &mut Findings) {
        findings.require(!account.is_frozen, "", "frozen", "expected an open account");
    }

    fn authorize(&self, _: &str, _: &Account, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }

    fn needs_review(&self, account: &Account) -> bool {
        account.is_watched
    }
}

#[derive(Clone, Default)]
struct Tables {
    account: Account,
    payments: Vec<u32>,
    receipt: Option<Receipt>,
    review: Option<PendingReview>,
    first_cents: Option<u32>,
    paid_at: Option<SystemTime>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    ReceiptAfterCommit,
    ReceiptBeforeEffect,
    NoReceiptLookup,
    NoLookupInTransaction,
    ConflictIgnored,
    FactsNotReread,
    ReviewMadeAnew,
    DeclineNotStored,
    RealClock,
    ReplacedReviewTaken,
    OldPayloadPaid,
    EffectBeforePermit,
    PanicOnReplay,
    ReceiptExpires,
    DeclineReplacesReceipt,
}

#[derive(Clone, Copy)]
struct Executor {
    bug: Bug,
    uses_advance: bool,
}

fn request() -> Request<Pay> {
    Request::for_operation("op-1", (), Sources::new())
}

impl Executor {
    fn handle(
        self,
        db: &RefCell<Tables>,
        checked: Checked<Pay>,
        decision: Option<&Decision>,
        call: &Call,
    ) -> Answer<Option<PendingReview>> {
        let now = if self.bug == Bug::RealClock { SystemTime::now() } else { call.now() };
        let is_old = |then| now > then + Duration::from_secs(30 * 86_400);
        if self.bug == Bug::ReceiptExpires && db.borrow().paid_at.is_some_and(is_old) {
            db.borrow_mut().receipt = None;
        }
        let stored = || db.borrow().receipt.clone().filter(|_| self.bug != Bug::NoReceiptLookup);
        let park = |review: PendingReview| {
            db.borrow_mut().review = Some(review.clone());
            Ok(Some(review))
        };
        db.borrow_mut().first_cents.get_or_insert(checked.proposal().cents);
        let before = db.borrow().account.clone();
        if self.uses_advance {
            return match checked.advance("ada", before, stored(), decision, now)? {
                Step::Execute(permit) => self.pay(db, permit, call),
                Step::Replay(_) => Ok(None),
                Step::Review(parked) => park(parked.review),
            };
        }
        match checked.replay("ada", stored()) {
            Err(_) if self.bug == Bug::ConflictIgnored => db.borrow_mut().receipt = None,
            Ok(Some(_)) if self.bug == Bug::PanicOnReplay => panic!("cannot happen"),
            Ok(Some(_)) => return Ok(None),
            other => drop(other?),
        }
        let authorized = checked.verify(before.clone())?.authorize("ada")?;
        let approved = match decision {
            Some(decision) => authorized.approve(decision, now)?,
            None => match authorized.route() {
                Route::Approved(approved) => approved,
                Route::Review(review) => return park(review),
            },
        };
        call.between("before the transaction")?;
        let facts =
            if self.bug == Bug::FactsNotReread { before } else { db.borrow().account.clone() };
        let stored = stored().filter(|_| self.bug != Bug::NoLookupInTransaction);
        let cents = approved.proposal().cents;
        let begun = approved.begin(stored, facts, now);
        if self.bug == Bug::EffectBeforePermit && begun.is_err() {
            db.borrow_mut().payments.push(cents);
        }
        match begun? {
            Begin::Execute(permit) => self.pay(db, permit, call),
            Begin::Replay(_) => Ok(None),
        }
    }

    fn pay(
        self,
        db: &RefCell<Tables>,
        permit: Permit<Pay>,
        call: &Call,
    ) -> Answer<Option<PendingReview>> {
        let mut transaction = db.borrow().clone();
        let old = transaction.first_cents.filter(|_| self.bug == Bug::OldPayloadPaid);
        transaction.payments.push(old.unwrap_or(permit.proposal().cents));
        transaction.paid_at = Some(call.now());
        let receipt = Some(permit.finish("paid"));
        match self.bug {
            Bug::ReceiptAfterCommit => {}
            _ => transaction.receipt.clone_from(&receipt),
        }
        if self.bug == Bug::ReceiptBeforeEffect {
            db.borrow_mut().receipt.clone_from(&receipt);
        }
        call.in_transaction("before the commit")?;
        db.replace(transaction);
        call.between("after the commit")?;
        db.borrow_mut().receipt = receipt;
        Ok(None)
    }

    fn decide(
        self,
        db: &RefCell<Tables>,
        seen: &PendingReview,
        decision: &Decision,
        call: &Call,
    ) -> Answer<()> {
        let current = db.borrow().review.as_ref().map(PendingReview::digest);
        if current != Some(seen.digest()) && self.bug != Bug::ReplacedReviewTaken {
            return Err("an outdated page".into());
        }
        if let Some(receipt) = decision.decline_receipt() {
            if self.bug == Bug::DeclineReplacesReceipt {
                db.borrow_mut().receipt = Some(receipt);
            } else if self.bug != Bug::DeclineNotStored {
                let _ = db.borrow_mut().receipt.get_or_insert(receipt);
            }
            return Ok(());
        }
        if self.bug == Bug::ReviewMadeAnew {
            let check = || request().check(seen.proposal_json());
            let authorized = check()?.verify(db.borrow().account.clone())?.authorize("ada")?;
            // The old decision is asked only whether it has expired.
            let then = Account { revision: 0, ..db.borrow().account.clone() };
            let _ = check()?.verify(then)?.authorize("ada")?.approve(decision, call.now())?;
            let until = call.now() + Duration::from_secs(60);
            let anew = authorized.pending_review().approve("grace", &[], until)?;
            return self.handle(db, check()?, Some(&anew), call).map(drop);
        }
        self.handle(db, request().resume(seen)?, Some(decision), call).map(drop)
    }

    fn run(self, is_watched: bool) -> Result<ExecutorSummary, Failure> {
        let account = Account { is_watched, ..Account::default() };
        let open = || RefCell::new(Tables { account: account.clone(), ..Tables::default() });
        ExecutorKit::new(&request(), Pay { cents: 500 }, r#"{"cents": 400}"#, "ada", open)
            .facts(|db, _| db.borrow().account.clone())
            .effects(|db, pay| db.borrow().payments.iter().filter(|&&c| c == pay.cents).count())
            .submit(|db, checked, call| self.handle(db, checked, None, call))
            .decide(|db, seen, decision, call| self.decide(db, seen, decision, call))
            .edit(|db, pending, json, _| {
                let verified =
                    request().edit(pending, json)?.verify(db.borrow().account.clone())?;
                let review = verified.authorize("ada")?.pending_review();
                db.borrow_mut().review = Some(review.clone());
                Ok(review)
            })
            .moves("the account is frozen", |db| db.borrow_mut().account.is_frozen = true)
            .moves("the account changes", |db| db.borrow_mut().account.revision += 1)
            .run()
    }
}

#[test]
fn a_sound_executor_passes_on_the_long_chain_and_on_advance() {
    for (uses_advance, is_watched) in [(false, false), (false, true), (true, false), (true, true)] {
        let summary = Executor { bug: Bug::None, uses_advance }.run(is_watched).unwrap();
        assert!(summary.sequences > 256 && summary.crashed_at.contains(&"before the commit"));
    }
}

#[test]
fn each_bug_in_an_executor_is_caught_with_the_step_that_shows_it() {
    let bugs = [
        (Bug::ReceiptAfterCommit, "a second effect", "crash at \"after the commit\""),
        (Bug::ReceiptBeforeEffect, "the effect is lost", "crash at \"before the commit\""),
        (Bug::NoReceiptLookup, "a second effect", "EFFECT of the example; "),
        (Bug::NoLookupInTransaction, "a second effect", "pause at \"before the transaction\""),
        (Bug::ConflictIgnored, "a second effect", "submit the rival"),
        (Bug::FactsNotReread, "a stale effect", "\"before the transaction\"; the account"),
        (Bug::ReviewMadeAnew, "a stale effect", "the account changes; "),
        (Bug::DeclineNotStored, "an effect after a decline", "decline the example"),
        (Bug::RealClock, "an expired approval", "an expired approval of the example"),
        (Bug::ReplacedReviewTaken, "an edit has replaced", "approve the first review"),
        (Bug::OldPayloadPaid, "effect", "EFFECT of the"),
        (Bug::EffectBeforePermit, "effect", "pause at \"before the transaction\""),
        (Bug::PanicOnReplay, "panicked: cannot happen", "EFFECT of the example; "),
        (Bug::ReceiptExpires, "a second effect", "400 days pass"),
        (Bug::DeclineReplacesReceipt, "a retry is refused", "decline the example"),
    ];
    let mut wrong = Vec::new();
    for (bug, what, step) in bugs {
        for is_watched in [false, true] {
            match (Executor { bug, uses_advance: false }).run(is_watched) {
                Err(failure) if failure.actual.contains(what) && failure.input.contains(step) => {}
                other => wrong.push(format!("{bug:?}: {other:?}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_executor_that_does_nothing_does_not_pass() {
    let kit = |rival| {
        ExecutorKit::new(&request(), Pay { cents: 500 }, Pay { cents: rival }, "ada", || ())
            .facts(|(), _| Account::default())
            .effects(|(), _| 0)
            .submit(|(), _, _| Ok(None))
    };
    let actual = |kit: ExecutorKit<Pay, ()>| kit.run().unwrap_err().actual;
    assert_eq!(actual(kit(400)), "not all of them");
    assert_eq!(actual(kit(500).decide(|(), _, _, _| Ok(()))), "the same proposal");
    assert_eq!(actual(kit(400).decide(|(), _, _, _| Ok(()))), "the effect is lost");
}
