use loyalty::api::{
    Application, Basket, ByKey, ByMember, BySku, Claim, LoyaltyService, Purchase, Receipt, Since,
};
use loyalty::scalars::{Amount, MemberId, Points, Tier, Timestamp};
use rust_decimal::Decimal;
use triggers_core::Service;

const ID: MemberId = MemberId(uuid::uuid!("6f1c2a52-8d0e-4b7a-9c35-0e4d5b6a7f81"));
const MEMBER: ByMember = ByMember { member_id: ID };

fn time(text: &str) -> Timestamp {
    Timestamp(text.parse().unwrap())
}

fn paid_at() -> Timestamp {
    time("2026-03-01T12:00:00Z")
}

fn amount(text: &str) -> Amount {
    text.parse::<Decimal>().unwrap().try_into().unwrap()
}

fn purchase(key: &str, paid: &str) -> Purchase {
    Purchase {
        idempotency_key: key.into(),
        member_id: ID,
        amount: amount(paid),
        paid_at: paid_at(),
    }
}

fn application() -> Application {
    Application { member_id: ID, email: "member@example.com".into() }
}

fn receipt(earned: u32, balance: u32) -> Option<Receipt> {
    Some(Receipt { earned: Points(earned), balance: Points(balance) })
}

async fn with_a_silver_member() -> anyhow::Result<Service> {
    let service = loyalty::in_memory()?;
    service.call(LoyaltyService::ENROLL, &application()).await?;
    service.call(LoyaltyService::EARN, &purchase("sale-1", "650.99")).await?;
    Ok(service)
}

#[tokio::test]
async fn reads_give_what_was_written() -> anyhow::Result<()> {
    let service = with_a_silver_member().await?;
    let profile = service.call(LoyaltyService::MEMBER, &MEMBER).await?.unwrap();
    assert_eq!((profile.points, profile.last_purchase_at), (Points(650), Some(paid_at())));
    let standing = service.call(LoyaltyService::STANDING, &MEMBER).await?.unwrap();
    assert_eq!((standing.tier, standing.points_to_go), (Tier::Silver, Some(Points(1350))));
    for (since, is_active) in [(paid_at(), true), (time("2026-04-01T00:00:00Z"), false)] {
        let activity =
            service.call(LoyaltyService::ACTIVITY, &Since { member_id: ID, since }).await?;
        assert_eq!(activity.unwrap().is_active, is_active);
    }
    let basket = Basket { member_id: ID, amount: amount("10.90") };
    assert_eq!(service.call(LoyaltyService::QUOTE, &basket).await?.unwrap().points, Points(16));
    let key = ByKey { idempotency_key: "sale-1".into() };
    assert_eq!(service.call(LoyaltyService::RECEIPT, &key).await?, receipt(650, 650));
    Ok(())
}

#[tokio::test]
async fn rewards_follow_points_and_tiers() -> anyhow::Result<()> {
    let service = with_a_silver_member().await?;
    let lounge =
        service.call(LoyaltyService::REWARD, &BySku { sku: "lounge".into() }).await?.unwrap();
    assert_eq!((lounge.min_tier, lounge.cash_value), (Tier::Gold, None));
    for (sku, can_claim) in [("coffee", true), ("lounge", false)] {
        let claim = Claim { member_id: ID, sku: sku.into() };
        assert_eq!(
            service.call(LoyaltyService::ELIGIBILITY, &claim).await?.unwrap().can_claim,
            can_claim
        );
    }
    let best = service.call(LoyaltyService::BEST_REWARD, &MEMBER).await?.unwrap();
    assert_eq!((&*best.sku, best.cash_value), ("voucher", Some(Decimal::new(25, 0))));
    Ok(())
}

#[tokio::test]
async fn a_replay_gives_the_first_result_and_writes_nothing() -> anyhow::Result<()> {
    let service = with_a_silver_member().await?;
    let enroll = async || service.call(LoyaltyService::ENROLL, &application()).await;
    assert_eq!(enroll().await?, enroll().await?);
    assert_eq!(
        service.call(LoyaltyService::EARN, &purchase("sale-1", "650.99")).await?,
        receipt(650, 650)
    );
    assert_eq!(
        service.call(LoyaltyService::EARN, &purchase("sale-2", "100")).await?,
        receipt(150, 800)
    );
    let reused = service.call(LoyaltyService::EARN, &purchase("sale-1", "5")).await;
    assert_eq!(reused.unwrap_err().message(), "the key belongs to another purchase");
    Ok(())
}

/// No `Amount` can be negative, so this request has to be written out.
#[tokio::test]
async fn a_negative_amount_never_reaches_a_handler() -> anyhow::Result<()> {
    let request = format!(r#"{{"params":{{"member_id":"{}","amount":"-0.01"}}}}"#, ID.0);
    let reply = loyalty::in_memory()?.answer("quote", request.as_bytes()).await;
    let text = "param `amount` must be a string that is a valid `Amount`";
    assert_eq!(reply, format!(r#"{{"error":"{text}","code":"invalid_params"}}"#).as_bytes());
    Ok(())
}

#[tokio::test]
async fn an_unknown_member_is_not_found() -> anyhow::Result<()> {
    assert_eq!(
        loyalty::in_memory()?.call(LoyaltyService::EARN, &purchase("sale-1", "5")).await?,
        None
    );
    Ok(())
}
