"""SMS, on Twilio."""
