"""The first look at a number: which value does its sentence point at, and is that the number?"""
