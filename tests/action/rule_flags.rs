//! Rules that ask for review.

use anteroom::Contract;
use anteroom::evidence::FlagCode;

use super::*;
use crate::support::{outcome, read_json};

types! {
    struct Bill { lines: Vec<u32>, total: Cited<u32>, account: String }
}

impl Contract for Bill {
    const NAME: &str = "bill";
    const VERSION: u32 = 1;
    /// The largest total that needs no second look.
    type Context = u32;

    fn rules(&self, limit: &u32, findings: &mut Findings) {
        let sum: u32 = self.lines.iter().sum();
        if sum != self.total.value {
            findings
                .flag("/total", "wrong_sum", "expected the sum of the lines")
                .detail(format_args!("secret sum <{sum}>"));
        }
        if self.total.value > *limit {
            findings.flag("/total", "large", "expected a total within the limit");
        }
        match self.account.as_str() {
            "closed" => findings.block("/account", "closed", "expected").detail("secret closing"),
            "typo" => findings.block("/account", "typo", "expected").shared_detail("secret hint"),
            _ => {}
        }
    }
}

impl Action for Bill {
    /// The account on record.
    type Facts = &'static str;
    /// Whether the caller is denied anything that has a flag.
    type Principal = bool;

    fn verify(&self, _: &u32, known: &&str, findings: &mut Findings) {
        if self.account != *known {
            findings
                .flag("/account", "changed", "expected the account on record")
                .detail(format_args!("secret account {known}"));
        }
    }

    fn authorize(&self, is_strict: &bool, _: &&str, evidence: &Evidence) -> Result<(), Fault> {
        let is_denied = *is_strict && !evidence.flags().is_empty();
        if is_denied { Err(Fault::new("forbidden", "expected no flag")) } else { Ok(()) }
    }

    fn needs_review(&self, _: &&str) -> bool {
        false
    }
}

fn up_to(limit: u32) -> Request<Bill> {
    Request::new(limit, Sources::new().user("scan", "Total due: 70")).with_operation("op-1")
}

fn bill(line: u32, account: &str) -> Result<Checked<Bill>, Rejection> {
    let total = json!({"value": 70, "source_id": "scan", "quote": "70"});
    up_to(100).check(&json!({"lines": [line], "total": total, "account": account}))
}

fn authorized(checked: Checked<Bill>) -> Authorized<Bill> {
    checked.verify("A").unwrap().authorize(&false).unwrap()
}

#[test]
fn a_flag_of_either_stage_overrides_the_waiver_and_is_seen_by_authorize() {
    for (line, account, is_flagged) in [(70, "A", false), (60, "A", true), (70, "B", true)] {
        let route = authorized(bill(line, account).unwrap()).route();
        assert_eq!(matches!(route, Route::Review(_)), is_flagged);
        let verified = bill(line, account).unwrap().verify("A").unwrap();
        assert_eq!(verified.authorize(&true).is_err(), is_flagged);
    }
    let is_from_user = |line, path| bill(line, "A").unwrap().evidence().is_from_user(path);
    for path in ["/total", "/total/value"] {
        assert!(is_from_user(70, path) && !is_from_user(60, path));
    }
}

#[test]
fn rule_flags_are_stored_restored_once_acknowledged_and_audited() {
    let pending = restored(&authorized(bill(60, "B").unwrap()).pending_review());
    let flag = &pending.flags()[1];
    assert_eq!(
        (flag.code, flag.rule.as_deref(), flag.detail.as_deref()),
        (FlagCode::Rule, Some("changed"), Some("secret account A"))
    );
    let resumed = up_to(100).resume(&pending).unwrap();
    assert_eq!(resumed.flags()[1].detail(), Some("secret account A"));
    let again = authorized(resumed);
    assert_eq!(again.pending_review(), pending);

    let approve = |seen: &[&str]| pending.approve("reviewer-1", seen, at(60));
    assert_eq!(outcome(approve(&["/total"])), "review: unacknowledged_flag /account");
    let approved = again.approve(&restored(&approve(&["/total", "/account"]).unwrap()), at(0));
    assert_eq!(
        json!(approved.unwrap().audit().flags),
        json!([{"path": "/total", "code": "wrong_sum"}, {"path": "/account", "code": "changed"}])
    );
}

#[test]
fn acknowledging_one_rule_does_not_cover_another_at_the_same_path() {
    let pending = authorized(bill(60, "A").unwrap()).pending_review();
    let decision = pending.approve("reviewer-1", &["/total"], at(60)).unwrap();
    let stricter = authorized(up_to(50).resume(&pending).unwrap());
    assert_eq!(outcome(stricter.approve(&decision, at(0))), "review: unacknowledged_flag /total");
}

#[test]
fn a_detail_stays_out_of_logs_and_reaches_a_model_only_if_shared() {
    let flagged = authorized(bill(60, "B").unwrap());
    let (flags, pending) = (flagged.checked().flags(), flagged.pending_review());
    let mut logs = format!("{flagged:?} {} {pending:?} {:?}", flags[0], pending.flags());
    logs += &json!(flagged.audit()).to_string();
    for (account, is_shared) in [("closed", false), ("typo", true)] {
        let rejection = bill(60, account).unwrap_err();
        assert!(rejection.findings()[0].detail().unwrap().contains("secret"));
        assert_eq!(json!(rejection.findings()).to_string().contains("secret"), is_shared);
        logs += &format!("{rejection} {rejection:?} {}", json!(rejection.audit()));
    }
    assert!(logs.contains("wrong_sum") && !logs.contains("secret"), "{logs}");
}

/// Never regenerate these fixtures.
#[test]
fn stored_records_with_rule_flags_and_an_entered_value_open_whole() {
    let stored = |name: &str| read_json(&format!("stored/v2/{name}-entered.json"));
    let pending: PendingReview = serde_json::from_value(stored("pending-review")).unwrap();
    let again = authorized(up_to(100).resume(&pending).unwrap());
    assert_eq!(json!(again.pending_review()), stored("pending-review"));
    let decision = serde_json::from_value(stored("approved")).unwrap();
    let begun = again.approve(&decision, at(0)).unwrap().begin(None, "A", at(5));
    let Ok(Begin::Execute(permit)) = begun else { panic!() };
    assert_eq!(permit.finish("paid"), serde_json::from_value(stored("receipt")).unwrap());
}

#[test]
fn the_page_shows_a_rule_beside_its_value_and_passage() {
    use anteroom::page::Page;
    let page = Page::review(&bill(60, "A").unwrap()).fragment();
    let flagged = page.split("Other values").next().unwrap();
    for part in ["expected the sum of the lines", "secret sum &lt;60&gt;", "<mark>70</mark>"] {
        assert!(flagged.contains(part), "{part}");
    }
    assert!(Page::blocked(&bill(70, "closed").unwrap_err()).fragment().contains("secret closing"));
}
