use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::players::PlayersArgs;
use crate::Settings;
use crate::tournament::external::launch::indented_tail;
use crate::tournament::{EngineChecker, Entrant, Finding, Verdict};
use crate::ui::cli::UsageError;
use crate::ui::cli::interrupt::Interrupt;
use crate::util::system::{Orphans, command_line};

/// Shorter than in a match, since the engine is asked for shallow searches and someone is waiting.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Try an external engine on passes, endings, set-up positions and clocks
#[derive(clap::Args)]
pub(crate) struct Args {
    /// bot:COMMAND, gtp:COMMAND, nboard:COMMAND, ugi:COMMAND or native:COMMAND; a level is tried through this program
    #[arg(value_name = "PLAYER")]
    player: String,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: PlayersArgs,
}

pub(crate) fn run(args: &Args, program: &Path) -> anyhow::Result<ExitCode> {
    let entrant = args.entrant(&args.player)?;
    let name = entrant.name();
    let entrant = match entrant.level() {
        Some(level) => {
            let program = program.display().to_string();
            args.entrant(&format!(
                "native:{} --protocol native --level {level}",
                command_line::quote(&program)
            ))?
        }
        None => entrant,
    };
    let launch = entrant.launch();
    let launch = launch.ok_or_else(|| UsageError(format!("{name} is not an external engine")))?;
    let (interrupt, _orphans) = (Interrupt::catch()?, Orphans::adopt());
    let mut out = io::stdout().lock();
    let mut findings = Vec::new();
    let mut checker = EngineChecker::new(launch, &interrupt.stop);
    for finding in &mut checker {
        if !args.json {
            writeln!(out, "{}", describe(&finding).trim_end())?;
        }
        findings.push(finding);
    }
    if let Some(code) = interrupt.exit_code() {
        return Ok(code);
    }
    let failures = findings.iter().filter(|it| it.verdict == Verdict::Fail);
    let (failed, total) = (failures.count(), findings.len());
    let warnings = &checker.warnings;
    for warning in warnings.iter().filter(|_| !args.json) {
        writeln!(out, "\nwarning: {warning}")?;
    }
    if args.json {
        let object = serde_json::json!({"player": name, "ok": failed == 0, "checks": findings, "warnings": warnings});
        writeln!(out, "{object}")?;
    } else if failed == 0 && !warnings.is_empty() {
        writeln!(
            out,
            "\n{name} is fit for a match, but a timed one may not be fair to it."
        )?;
    } else if failed == 0 {
        writeln!(out, "\n{name} is fit for a match.")?;
    } else {
        writeln!(out, "\n{name} failed {failed} of {total} checks.")?;
    }
    Ok(ExitCode::from(u8::from(failed > 0)))
}

impl Args {
    fn entrant(&self, player: &str) -> anyhow::Result<Entrant> {
        let prepare = |entrant: &mut Entrant| {
            entrant.timeouts.timeout = self.players.timeout.map_or(TIMEOUT, |time| time.0);
            Ok(())
        };
        let entrants =
            (self.players).entrants(&[player.into()], None, &Settings::default(), &prepare);
        Ok(entrants?.swap_remove(0))
    }
}

fn describe(finding: &Finding) -> String {
    let verdict = match finding.verdict {
        Verdict::Ok => "ok",
        Verdict::Note => "note",
        Verdict::Fail => "FAIL",
        Verdict::Skipped => "skip",
    };
    let Finding { check, detail, .. } = finding;
    format!(
        "{verdict:<5} {check:<16} {detail}{}",
        indented_tail(&finding.last_lines)
    )
}
