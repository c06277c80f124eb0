use anyhow::{Result, bail};
use redb::Database;

#[tokio::main]
async fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.as_slice() {
        [command] if command == "manifest" => println!("{}", loyalty::in_memory()?.manifest()),
        [command, url, file] if command == "serve" => serve(url, file).await?,
        _ => bail!("usage: loyalty manifest | loyalty serve NATS_URL DATABASE_FILE"),
    }
    Ok(())
}

async fn serve(url: &str, file: &str) -> Result<()> {
    // Callers get a fixed text, so the log is the only place that shows an error's cause.
    tracing_subscriber::fmt::init();
    let running = loyalty::service(Database::create(file)?)?.serve(url).await?;
    tokio::select! {
        end = running.closed() => end?,
        _ = tokio::signal::ctrl_c() => running.shutdown().await?,
    }
    Ok(())
}
