"""Lets a GM remind the seats that play is waiting for."""
