use super::*;
use crate::catalog::Ruling;
use crate::ops::evidence::Judgement;

/// Record whether the evidence bears a claim out
#[derive(clap::Args)]
pub struct Args {
    /// The claim
    id: ClaimId,
    /// The conclusion
    #[arg(value_parser = one_of::<Ruling>())]
    verdict: Ruling,
    /// Why you reached it
    #[arg(short, long, value_name = "RATIONALE", allow_hyphen_values = true)]
    message: String,
    /// Evidence that it rests on (default: all standing evidence that points that way)
    #[arg(long, value_name = "EVD")]
    cite: Vec<EvidenceId>,
    /// Who decided (default: git's user)
    #[arg(long, value_name = "NAME")]
    auditor: Option<String>,
    /// Sign it, with the statement and the cited evidence, using git's SSH key
    #[arg(long)]
    sign: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let judgement = Judgement {
        ruling: args.verdict,
        rationale: args.message,
        auditor: args.auditor,
        cites: args.cite,
        sign: args.sign,
    };
    let verdict = ops::evidence::judge(ws, args.id, judgement)?;
    ui.report(&verdict, |ui, verdict| {
        let cited = if verdict.evidence_ids.is_empty() {
            "no evidence".into()
        } else {
            joined(&verdict.evidence_ids, " ")
        };
        ui.line(format_args!(
            "{} is {}, citing {cited}",
            args.id.bold(),
            verdict.verdict
        ));
    });
    Ok(Answer::Yes)
}
