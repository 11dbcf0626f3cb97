-- Swap the chunks of a shard that were read for their shrunken form. Chunks appended since then stay behind it.
if (redis.call('HGET', prefix .. 'floors', plan.shard) or '') ~= plan.old_floors then return add('bytes', 0) end

for _, list in ipairs(plan.lists) do
  redis.call('LTRIM', prefix .. list[1], list[2], -1)
  local chunk = next_blob()
  if #chunk > 0 then redis.call('LPUSH', prefix .. list[1], chunk) end
end
redis.call('HSET', prefix .. 'floors', plan.shard, plan.new_floors)
redis.call('HINCRBY', prefix .. 'sizes', plan.shard, string.format('%d', plan.growth))
add('evictions', 1)
return add('bytes', plan.growth)
