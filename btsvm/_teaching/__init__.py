"""The `btsvm-teach` command: quizzes from a bank of questions, and the marking of hand-ins."""
