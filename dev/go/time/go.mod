module triggers/dev/time

go 1.26.0
