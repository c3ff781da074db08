"""SMS, on Twilio."""

SMS = "sms"
