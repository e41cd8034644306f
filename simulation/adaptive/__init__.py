"""The student that infers the teacher's dilution."""
