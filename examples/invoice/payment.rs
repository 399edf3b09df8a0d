//! Paying an invoice is an action: it must also go to the account that our records have.

use anteroom::evidence::Evidence;
use anteroom::types::Iban;
use anteroom::{Action, Checked, Fault, Findings};

use crate::contract::Invoice;

impl Action for Invoice {
    /// The supplier's account, if our records have one.
    type Facts = Option<Iban>;
    type Principal = str;

    fn verify(&self, (): &(), account: &Option<Iban>, findings: &mut Findings) {
        let Some(iban) = self.iban.as_deref() else { return };
        if !iban.has_valid_digits() {
            findings.flag("/iban", "bad_check_digits", "expected an IBAN whose check digits fit");
        }
        if let Some(known) = account.as_ref().filter(|known| *known != iban) {
            findings
                .flag("/iban", "changed_iban", "expected the account that we have on record")
                .detail(format_args!("our records have {known}"));
        }
    }

    fn authorize(&self, team: &str, _: &Option<Iban>, _: &Evidence) -> Result<(), Fault> {
        match team {
            "accounts" => Ok(()),
            _ => Err(Fault::new("not_accounts", "expected the accounts team")),
        }
    }

    /// A first payment to a supplier needs a person, and so does any flag.
    fn needs_review(&self, account: &Option<Iban>) -> bool {
        account.is_none()
    }
}

/// Whether the reading needs no person, and why.
pub fn verdict(checked: &Checked<Invoice>) -> (bool, Vec<String>) {
    let flags = checked
        .flags()
        .iter()
        .map(|flag| format!("  {}: {}", flag.path(), flag.detail().unwrap_or(flag.message())));
    let repaired =
        checked.repaired().iter().map(|path| format!("  {path}: the model needed a second try"));
    let reasons: Vec<_> = flags.chain(repaired).collect();
    let (is_clear, invoice) = (reasons.is_empty(), checked.proposal());
    let head = format!(
        "{}: {} {}",
        if is_clear { "clear" } else { "review" },
        invoice.total,
        invoice.currency
    );
    (is_clear, [head].into_iter().chain(reasons).collect())
}
