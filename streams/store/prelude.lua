-- The start of every script. A failed script is not undone, so each does all its checks first.
-- ARGV: the key prefix, the script's plan as JSON, the offsets to move as JSON, then binary values.
local prefix, plan, moves = ARGV[1], cjson.decode(ARGV[2]), cjson.decode(ARGV[3])

local last_blob = 3
local function next_blob()
  last_blob = last_blob + 1
  return ARGV[last_blob]
end

local function add(counter, amount)
  return redis.call('HINCRBY', prefix .. 'counters', counter, string.format('%d', amount))
end

for _, move in ipairs(moves) do
  if (redis.call('HGET', prefix .. 'offsets', move[1]) or '') ~= move[2] then return 'stale offset' end
end

local function move_offsets()
  for _, move in ipairs(moves) do redis.call('HSET', prefix .. 'offsets', move[1], move[3]) end
end
