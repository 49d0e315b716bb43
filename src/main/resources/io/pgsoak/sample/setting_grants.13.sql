-- Before version 15 only a superuser can use ALTER SYSTEM.
SELECT '' AS name WHERE false
