local DAY_MS = 86400000

-- A day, counted from 1970, as YYYY-MM. Years are taken to begin in March, which puts the leap day last.
local function monthOf(day)
  local sinceYearZero = day + 719468
  local era, dayOfEra = math.floor(sinceYearZero / 146097), sinceYearZero % 146097
  local leapDays = math.floor(dayOfEra / 1460) - math.floor(dayOfEra / 36524) + math.floor(dayOfEra / 146096)
  local year = math.floor((dayOfEra - leapDays) / 365)
  local dayOfYear = dayOfEra - (365 * year + math.floor(year / 4) - math.floor(year / 100))
  local month = (math.floor((5 * dayOfYear + 2) / 153) + 2) % 12 + 1
  return string.format('%04d-%02d', era * 400 + year + (month <= 2 and 1 or 0), month)
end

local function today()
  return math.floor(now() / DAY_MS)
end
