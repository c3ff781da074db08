"""Games are played while processes are killed and providers fail; a checker then goes over the evidence."""
