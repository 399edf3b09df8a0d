//! The `anteroom` command, for the bundled enquiry contract.

fn main() -> std::process::ExitCode {
    anteroom::cli::run::<anteroom::inquiry::Inquiry>()
}
